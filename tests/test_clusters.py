import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage

from qa_ray.mining.clusters import cluster
from qa_ray.vectors import unit


def blobs(seed, count, centres, spread, width=24):
    chance = np.random.default_rng(seed)
    truth = chance.integers(centres, size=count)
    vectors = chance.standard_normal((centres, width))[truth] + spread * chance.standard_normal((count, width))
    return unit(vectors.astype(np.float32)), truth


def grouped(labels):
    return sorted(np.flatnonzero(labels == label).tolist() for label in set(labels))


@pytest.mark.parametrize("seed", range(30))
def test_on_small_inputs_the_result_is_scipys(seed):
    vectors, _ = blobs(seed, count=2 + seed * 11, centres=1 + seed % 9, spread=0.4 + seed % 4 * 0.3)
    vectors = np.concatenate([vectors, vectors[: seed % 5], vectors[:1]])  # copies weigh in the average
    threshold = (0.1, 0.45, 0.7)[seed % 3]
    expected = fcluster(linkage(vectors, "average", "cosine"), 1 - threshold, "distance")
    assert cluster(vectors, threshold) == grouped(expected)


def test_large_inputs_need_no_distance_matrix():
    vectors, truth = blobs(0, count=30_000, centres=300, spread=0.2, width=48)
    assert cluster(vectors, 0.7) == grouped(truth)


def test_one_vector_or_many_copies_are_one_cluster():
    assert cluster(unit(np.ones((1, 4), np.float32)), 0.9) == [[0]]
    assert cluster(unit(np.ones((900, 4), np.float32)), 0.9) == [list(range(900))]


def test_crowds_of_near_copies_do_not_split_a_cluster():
    crowds, _ = blobs(0, count=2000, centres=20, spread=0.01)
    assert len(cluster(unit(crowds + 2 * unit(np.ones((1, 24), np.float32))), 0.6)) == 1
