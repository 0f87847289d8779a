"""Choosing the words that one of the papers' networks knows, and their first vectors."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from qa_ray.backends.bundle import Bundle
from qa_ray.backends.papers.lexicon import SPECIAL, Lexicon, forms_of
from qa_ray.backends.word_vectors import NETWORK, WordVectorEmbedder
from qa_ray.errors import InputError
from qa_ray.nn.shapes import PAD
from qa_ray.protocols import Task
from qa_ray.records import Digest
from qa_ray.training.fingerprint import fingerprint
from qa_ray.training.recipe import PaperRecipe
from qa_ray.training.word_vectors import VectorRecipe, train_vectors
from qa_ray.vectors import unit

_VECTOR_EPOCHS = 5
_SPREAD = 0.6  # of each number in a word's vector
_OPENING_CHARACTERS = 1_000  # all that a headline model reads


def choose_words(recipe: PaperRecipe, data: Sequence[Digest], work: Path) -> tuple[Lexicon, NDArray[np.float16]]:
    """The words that it must write come first, then the data's commonest, then any others that have a vector.

    A word that occurs once and has no vector stays unknown, so that the network learns what to make of those.
    """
    source = _vectors(recipe, data, work)
    have_vectors = dict.fromkeys(word.lower() for word in source.words if forms_of(word) == [word])
    written = _counted(text for digest in data for task in recipe.tasks for text in _written(digest, task))
    longest = _OPENING_CHARACTERS if recipe.tasks == ("headlines",) else None
    counts = written + _counted(text for digest in data for text in (digest.text[:longest], *_asked(digest)))
    common = (word for word, count in counts.most_common() if count > 1 or word in have_vectors)
    output_words = getattr(recipe.shape, "output_words", 0)
    first = (word for word, _ in written.most_common(output_words) if counts[word] > 1)
    words = list(islice(dict.fromkeys([*SPECIAL, *first, *common, *have_vectors]), len(SPECIAL) + recipe.vocabulary))

    vectors = source.embed(words)
    vectors[: len(SPECIAL)] = unit(np.random.default_rng(0).standard_normal(vectors[: len(SPECIAL)].shape, np.float32))
    vectors[PAD] = 0
    return Lexicon(words), (vectors * _SPREAD * vectors.shape[1] ** 0.5).astype(np.float16)


def _vectors(recipe: PaperRecipe, data: Sequence[Digest], work: Path) -> WordVectorEmbedder:
    if recipe.vectors == "random":
        return WordVectorEmbedder.from_matrix([], np.zeros((0, recipe.word_size), dtype=np.float32))
    path = _trained(recipe.word_size, data, work) if recipe.vectors == "corpus" else Path(recipe.vectors)
    if not path.is_dir():
        return WordVectorEmbedder.from_file(path)
    if (bundle := Bundle.open(path)).manifest.network != NETWORK:
        raise InputError(f"{path} is not a bundle of word vectors. `train embeddings --config paper` makes one.")
    return WordVectorEmbedder.from_bundle(bundle)


def _trained(size: int, data: Sequence[Digest], work: Path) -> Path:
    folder = work / f"vectors-{size}-{fingerprint(data)[:16]}"
    work.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            train_vectors(VectorRecipe(tasks=("embeddings",), dimensions=size, epochs=_VECTOR_EPOCHS), data, folder)
    return folder


def _counted(texts: Iterable[str]) -> Counter[str]:
    """Each distinct run between spaces is split into tokens only once."""
    counts: Counter[str] = Counter()
    for run, count in Counter(run for text in texts for run in text.lower().split()).items():
        for form in forms_of(run):
            counts[form.lower()] += count
    return counts


def _asked(digest: Digest) -> Iterator[str]:
    yield from (question for pair in digest.pairs for question in (pair.question, *pair.queries))


def _written(digest: Digest, task: Task) -> list[str]:
    if task == "headlines":
        return [digest.headline or digest.title or ""]
    return [pair.label if task == "labels" else pair.question for pair in digest.pairs]
