"""Words as token ids, and windows over them. Token indices go no further than a backend."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from qa_ray.records import Span
from qa_ray.text import plain, sentences, words

Indices = NDArray[np.int64]

# Together these keep any one word far below a window's length.
_LONGEST_WORD = 32
_LONGEST_GAP = 8


def load_tokenizer(folder: Path) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


@dataclass(frozen=True)
class TokenizedText:
    ids: list[int]
    words: list[Span]
    first: Indices  # each word's first token
    last: Indices
    sentence_end: Indices  # for each word, the word after its sentence

    def windows(self, size: int, overlap: int = 0) -> Iterator[range]:
        """Runs of words of at most `size` tokens, cut between sentences where one fits."""
        start, count = 0, len(self.words)
        while start < count:
            stop = max(start + 1, int(np.searchsorted(self.last, self.first[start] + size)))
            if stop < count:
                sentence_start = int(np.searchsorted(self.sentence_end, stop, side="right"))
                stop = sentence_start if sentence_start > start + overlap else stop
            yield range(start, stop)
            start = stop if stop == count else max(start + 1, stop - overlap)

    def tokens(self, window: range) -> range:
        """The window's tokens, with the punctuation that follows its last word."""
        start = self.first[window.start] if window.start else 0
        return range(start, self.first[window.stop] if window.stop < len(self.words) else len(self.ids))

    def words_in(self, span: Span) -> range:
        inside = [index for index, word in enumerate(self.words) if word.overlaps(span)]
        return range(inside[0], inside[-1] + 1) if inside else range(0)


def tokenize(tokenizer: Tokenizer, text: str) -> TokenizedText:
    found, sentence_end = words_by_sentence(text)
    parts = pieces(text, found)
    bounds = np.cumsum([len(part) for part in parts])
    encoding = tokenizer.encode("".join(parts), add_special_tokens=False)
    token_ends = np.array([end for _, end in encoding.offsets], dtype=np.int64)
    first = np.searchsorted(token_ends, bounds[:-1:2], side="right")
    last = np.searchsorted(token_ends, bounds[1::2])
    return TokenizedText(encoding.ids, found, first, last, sentence_end)


def words_by_sentence(text: str) -> tuple[list[Span], Indices]:
    """Every word, and for each the word after its sentence."""
    by_sentence = [words(text, sentence) for sentence in sentences(text)]
    sizes = np.array([len(sentence) for sentence in by_sentence], dtype=np.int64)
    return [word for sentence in by_sentence for word in sentence], np.repeat(np.cumsum(sizes), sizes)


def pieces(text: str, found: Sequence[Span]) -> list[str]:
    """Gaps and words in turn, each made plain on its own so that the words can be found again."""
    cuts = [0, *(edge for word in found for edge in word[:2]), len(text)]
    raw = [text[start:end] for start, end in pairwise(cuts)]
    parts = [part if part == " " or (part.isascii() and part.isalpha()) else plain(part) for part in raw]
    parts[::2] = [gap[:_LONGEST_GAP] for gap in parts[::2]]
    parts[1::2] = [word.strip()[:_LONGEST_WORD] or "?" for word in parts[1::2]]
    parts[0], parts[-1] = parts[0].lstrip(), parts[-1].rstrip()
    return parts


@dataclass(frozen=True)
class Window:
    """An encoder's input: a preamble, such as a question, then a run of the text's words."""

    ids: list[int]
    words: range
    first: Indices  # each word's first token in `ids`
    last: Indices


class Framer:
    """Puts a model's special tokens around a preamble and a window."""

    def __init__(self, tokenizer: Tokenizer, longest_preamble: int = 64) -> None:
        self._tokenizer = tokenizer
        self._longest_preamble = longest_preamble
        ids, parts = (sample := tokenizer.encode("a", "a")).ids, sample.sequence_ids
        one, two = (index for index, part in enumerate(parts) if part is not None)
        self._open, self._middle, self._close = ids[:one], ids[one + 1 : two], ids[two + 1 :]

    def frame(self, preamble: str, text: TokenizedText, window: range) -> Window:
        said = self._tokenizer.encode(plain(preamble[:1000]).strip(), add_special_tokens=False).ids
        before = self._open + said[: self._longest_preamble] + self._middle
        tokens = text.tokens(window)
        shift, chosen = len(before) - tokens.start, slice(window.start, window.stop)
        ids = before + text.ids[tokens.start : tokens.stop] + self._close
        return Window(ids, window, text.first[chosen] + shift, text.last[chosen] + shift)
