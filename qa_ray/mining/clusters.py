"""Agglomerative clustering with average linkage, on a graph of neighbours in place of a distance matrix.

Two facts make that exact. The mean cosine between two clusters' members is the inner product of the clusters'
mean vectors. And it reaches the threshold only if some two members do, so only neighbours can ever merge.
Clusters that are each other's nearest are merged in rounds, which gives the same tree as one merge at a time.
"""

import numpy as np
from numpy.typing import NDArray

from qa_ray.mining.neighbours import Index
from qa_ray.protocols import Vectors

EXACT_UP_TO = 500  # distinct vectors; past it, each keeps only its nearest neighbours
_NEIGHBOURS = 16
_FEW = 0.01  # a pass that merges a smaller share than this is the last
_EDGES_AT_ONCE = 4096

Indices = NDArray[np.int64]


def cluster(vectors: Vectors, threshold: float) -> list[list[int]]:
    """The rows of each cluster, in order of their first. Clusters merge while their mean cosine reaches `threshold`."""
    known: dict[bytes, int] = {}
    copy_of = np.array([known.setdefault(vector.tobytes(), len(known)) for vector in vectors])
    _, firsts, sizes = np.unique(copy_of, return_index=True, return_counts=True)
    means, is_settled = vectors[firsts], False
    while not is_settled:  # again, since all of a vector's neighbours may have been its near copies
        left, merged_into = np.unique(_roots(means, sizes, threshold), return_inverse=True)
        is_settled = len(means) <= EXACT_UP_TO or len(left) > (1 - _FEW) * len(means)
        means, sizes, copy_of = means[left], sizes[left], merged_into[copy_of]
    members: dict[int, list[int]] = {}
    for row, number in enumerate(copy_of.tolist()):
        members.setdefault(number, []).append(row)
    return list(members.values())


def _roots(means: Vectors, sizes: Indices, threshold: float) -> Indices:
    """For each row, the lowest row of its cluster. That row of `means` and `sizes` becomes the cluster's."""
    count = len(means)
    cosines, rows = Index(means).search(means, count if count <= EXACT_UP_TO else _NEIGHBOURS + 1)
    near = (cosines >= threshold - 1e-5) & (rows >= 0)
    edges = _distinct(np.stack([np.nonzero(near)[0], rows[near]], axis=1), count)
    links, roots = _linkages(means, edges), np.arange(count)
    while (strong := links >= threshold).any():
        edges, links = edges[strong], links[strong]
        kept, gone = _mutually_nearest(edges, links, count).T
        share = (sizes[gone] / (sizes[kept] + sizes[gone]))[:, None]
        means[kept] += share * (means[gone] - means[kept])
        sizes[kept] += sizes[gone]

        moves = np.arange(count)
        moves[gone] = kept
        roots, edges = moves[roots], moves[edges]
        changed = np.isin(edges, kept, kind="table").any(axis=1)
        fresh = _distinct(edges[changed], count)
        edges = np.concatenate([edges[~changed], fresh])
        links = np.concatenate([links[~changed], _linkages(means, fresh)])
    return roots


def _distinct(edges: Indices, count: int) -> Indices:
    """[edges, 2], each once and with its lower end first."""
    low, high = edges.min(axis=1), edges.max(axis=1)
    return np.stack(np.divmod(np.unique((low * count + high)[low != high]), count), axis=1)


def _linkages(means: Vectors, edges: Indices) -> Vectors:
    parts = np.split(edges, range(_EDGES_AT_ONCE, len(edges), _EDGES_AT_ONCE))
    return np.concatenate([np.einsum("ed,ed->e", means[part[:, 0]], means[part[:, 1]]) for part in parts])


def _mutually_nearest(edges: Indices, links: Vectors, count: int) -> Indices:
    """The edges that are the strongest at both their ends. Of equals, the earlier wins."""
    strongest = np.full(count, -np.inf, dtype=links.dtype)
    np.maximum.at(strongest, edges.ravel(), links.repeat(2))
    places, ends = np.nonzero(strongest[edges] == links[:, None])
    chosen = np.full(count, len(edges))
    np.minimum.at(chosen, edges[places, ends], places)
    mutual: Indices = edges[(chosen[edges] == np.arange(len(edges))[:, None]).all(axis=1)]
    return mutual
