"""Queries and sentences as vectors, from an encoder's mean state."""

from collections.abc import Sequence
from pathlib import Path

from qa_ray.backends.runtime import MeanEncoder
from qa_ray.backends.tokens import load_tokenizer
from qa_ray.protocols import Vectors
from qa_ray.text import plain
from qa_ray.vectors import unit

_LONGEST_INPUT = 64  # tokens


class EmbedderInputs:
    """Texts as token ids, in training and in use."""

    def __init__(self, folder: Path) -> None:
        self._tokenizer = load_tokenizer(folder)
        self._tokenizer.enable_truncation(_LONGEST_INPUT)

    def __call__(self, text: str) -> list[int]:
        return self._tokenizer.encode(plain(text[:1000])).ids


class QueryEmbedder:
    same_intent = 0.3

    def __init__(self, folder: Path, threads: int) -> None:
        self._inputs = EmbedderInputs(folder)
        self._encoder = MeanEncoder(folder, threads)

    def embed(self, texts: Sequence[str]) -> Vectors:
        return unit(self._encoder.run([self._inputs(text) for text in texts]))
