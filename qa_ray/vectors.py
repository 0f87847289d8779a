"""Arithmetic on rows of vectors."""

import numpy as np

from qa_ray.protocols import Vectors


def unit(vectors: Vectors) -> Vectors:
    """Each row at length 1, so that inner products are cosines. A row of zeros stays."""
    scaled: Vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
    return scaled


def products(rows: Vectors, columns: Vectors) -> Vectors:
    """Not `@`: BLAS would start threads of its own, and round differently with their number."""
    found: Vectors = np.einsum("rd,cd->rc", rows, columns)
    return found
