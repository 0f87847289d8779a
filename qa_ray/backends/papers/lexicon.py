"""Text as the papers' networks read it: whole words, "'s" and punctuation marks."""

import re
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from qa_ray.backends.tokens import TokenizedText, pieces, words_by_sentence
from qa_ray.backends.word_vectors import pack_words, unpack_words
from qa_ray.nn.shapes import UNKNOWN
from qa_ray.records import Span
from qa_ray.text import words

SPECIAL = ("<pad>", "<unk>", "<go>", "<end>", "<s>")  # no text can spell these, since "<" is a mark of its own
_NO_SPACE = re.compile(r" (?=[.,;:?!%)]|'s\b|' )|(?<=\() ")


class Lexicon:
    """Lower-case words. The first are those that a generator may write."""

    def __init__(self, known: Sequence[str]) -> None:
        self.words = list(known)
        self._ids = {word: number for number, word in enumerate(known)}

    @classmethod
    def unpack(cls, packed: NDArray[np.uint8]) -> Lexicon:
        return cls(unpack_words(packed))

    def pack(self) -> NDArray[np.uint8]:
        return pack_words(self.words)

    def ids(self, forms: Iterable[str]) -> list[int]:
        return [self._ids.get(form.lower(), UNKNOWN) for form in forms]

    def read(self, text: str) -> tuple[TokenizedText, list[str]]:
        """An article's ids and where its words lie among them; and each token as it is spelt."""
        found, sentence_end = words_by_sentence(text)
        split = _split(text, found)
        bounds = np.cumsum([len(piece) for piece in split])
        forms = [form for piece in split for form in piece]
        return TokenizedText(self.ids(forms), found, bounds[:-1:2], bounds[1::2] - 1, sentence_end), forms


def forms_of(text: str) -> list[str]:
    return [form for piece in _split(text, words(text)) for form in piece]


def joined(forms: Iterable[str]) -> str:
    return re.sub(r'" (.*?) "', r'"\1"', _NO_SPACE.sub("", " ".join(forms)))


def _split(text: str, found: Sequence[Span]) -> list[list[str]]:
    """The tokens of each gap and word in turn."""
    return [
        _word(piece.replace(" ", "")) if place % 2 else list(piece.replace(" ", ""))
        for place, piece in enumerate(pieces(text, found))
    ]


def _word(word: str) -> list[str]:
    return [word[:-2], "'s"] if word.endswith("'s") and len(word) > 2 else [word]
