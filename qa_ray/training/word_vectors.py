"""Training fastText's word vectors on a corpus. It has a loop of its own, so this does not go through `fit()`."""

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, PositiveFloat, PositiveInt

from qa_ray.backends.bundle import Bundle, Manifest
from qa_ray.backends.word_vectors import NETWORK, pack_words, query_words
from qa_ray.errors import InputError
from qa_ray.records import Digest
from qa_ray.training.fingerprint import fingerprint


class VectorRecipe(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    tasks: tuple[Literal["embeddings"]]
    network: str = NETWORK
    dimensions: PositiveInt
    epochs: PositiveInt
    learning_rate: PositiveFloat = 0.05
    least_count: PositiveInt = 2
    threads: PositiveInt = 1  # more are faster, but then no two runs give the same vectors


def train_vectors(recipe: VectorRecipe, data: Sequence[Digest], output: Path) -> Bundle:
    """Skip-gram with subwords, over the articles and any queries that they have."""
    import fasttext

    with tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".txt") as corpus:
        for digest in data:
            asked = [query for pair in digest.pairs for query in (*(pair.queries or [pair.question]), pair.label)]
            for line in (digest.title or "", *digest.text.splitlines(), *asked, *(digest.unanswered or ())):
                if found := query_words(line):
                    print(*found, file=corpus)
        corpus.flush()
        try:
            model = fasttext.train_unsupervised(
                corpus.name,
                dim=recipe.dimensions,
                epoch=recipe.epochs,
                lr=recipe.learning_rate,
                minCount=recipe.least_count,
                bucket=200_000,
                thread=recipe.threads,
                verbose=0,
            )
        except (ValueError, RuntimeError) as error:
            raise InputError(f"fastText could not learn from this data: {error}") from error
    vectors = np.array([model.get_word_vector(word) for word in model.words])
    weights = {
        "words": pack_words(model.words),
        "vectors": (vectors - vectors.mean(axis=0)).astype(np.float16),  # what all words share tells none apart
    }
    manifest = Manifest(
        tasks=recipe.tasks,
        network=NETWORK,
        settings=recipe.model_dump(exclude={"tasks", "network"}),
        data_fingerprint=fingerprint(data),
        metrics={"words": len(model.words)},
    )
    return Bundle.write(output, manifest, weights)
