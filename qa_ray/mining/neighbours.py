"""Nearest neighbours by cosine, on FAISS: exact on a GPU or among few vectors, and otherwise approximate."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from qa_ray.errors import QaRayError
from qa_ray.protocols import Vectors

_MOST_FOR_EXACT = 10_000
_PROBES = 12  # of about the square root of the vectors' number


def load_faiss() -> Any:
    try:
        import faiss
    except ImportError as error:
        raise QaRayError("Mining needs FAISS: install qa-ray's `cpu` extra, or `gpu` for an NVIDIA GPU.") from error
    return faiss


class Index:
    """It can be pickled, to be built once and searched on many machines."""

    def __init__(self, vectors: Vectors) -> None:
        faiss, (self._size, width) = load_faiss(), vectors.shape
        self._on_gpu: Any = None
        if self._size <= _MOST_FOR_EXACT or faiss.get_num_gpus():
            self._index = faiss.IndexFlatIP(width)
        else:
            self._index = faiss.index_factory(width, f"IVF{math.isqrt(self._size)},Flat", faiss.METRIC_INNER_PRODUCT)
            self._index.cp.max_points_per_centroid, self._index.nprobe = 64, _PROBES
            self._index.train(vectors)
        self._index.add(vectors)

    def search(self, queries: Vectors, count: int) -> tuple[Vectors, NDArray[np.int64]]:
        """[queries, count] cosines and rows, nearest first. A row of -1 is none."""
        faiss = load_faiss()
        # With no GPU, index_cpu_to_gpu's relatives silently give an empty index.
        if self._on_gpu is None and self._size > _MOST_FOR_EXACT and faiss.get_num_gpus():
            self._on_gpu = faiss.index_cpu_to_all_gpus(self._index)
        cosines, rows = (self._on_gpu or self._index).search(queries, min(count, self._size))
        return cosines, rows
