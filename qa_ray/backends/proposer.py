"""The attention map, from an encoder with word and span heads."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from qa_ray.backends.runtime import Encoder
from qa_ray.backends.tokens import Framer, Indices, TokenizedText, Window, load_tokenizer, tokenize
from qa_ray.nn import span_head
from qa_ray.prompts import lead
from qa_ray.protocols import AttentionMap
from qa_ray.records import Span

WINDOW_TOKENS = 288
_UNLIKELY = 2e-4  # spans below this chance are not worth reporting


class ProposerInputs:
    """An article as the windows that the network reads, in training and in use."""

    def __init__(self, folder: Path) -> None:
        self._tokenizer = load_tokenizer(folder)
        self._framer = Framer(self._tokenizer, longest_preamble=48)

    def __call__(self, text: str) -> tuple[TokenizedText, list[Window]]:
        tokenized, story = tokenize(self._tokenizer, text), lead(text).of(text)
        # Later windows are told the lead, so that they can judge what matters to this story.
        windows = tokenized.windows(WINDOW_TOKENS)
        return tokenized, [self._framer.frame(story if run.start else "", tokenized, run) for run in windows]


def span_ends(text: TokenizedText, window: range) -> tuple[Indices, NDArray[np.bool_]]:
    """[words, LONGEST]: each span's last word within the window, and whether it stays in one sentence."""
    ends = np.arange(len(window))[:, None] + np.arange(span_head.LONGEST)
    stops = np.minimum(text.sentence_end[window.start : window.stop] - window.start, len(window))
    return np.minimum(ends, len(window) - 1), ends < stops[:, None]


class SpanProposer:
    def __init__(self, folder: Path, threads: int) -> None:
        self._inputs = ProposerInputs(folder)
        self._encoder = Encoder(folder, threads)

    def map(self, texts: Sequence[str]) -> list[AttentionMap]:
        return [self._map(text) for text in texts]

    def _map(self, text: str) -> AttentionMap:
        tokenized, windows = self._inputs(text)
        found = AttentionMap([], [])
        for window, outputs in zip(windows, self._encoder.run(windows), strict=True):
            words = tokenized.words[window.words.start : window.words.stop]
            ends, possible = span_ends(tokenized, window.words)
            first, last = outputs[window.first], outputs[window.last]
            inside = _sigmoid(span_head.word_logits(first)).tolist()
            chances = _sigmoid(span_head.span_logits(first, last, ends)) * possible
            found.words.extend(Span(word.start, word.end, weight) for word, weight in zip(words, inside, strict=True))
            found.spans.extend(
                Span(words[start].start, words[start + length].end, float(chances[start, length]))
                for start, length in np.argwhere(chances > _UNLIKELY).tolist()
            )
        return found


def _sigmoid(logits: NDArray[np.float32]) -> NDArray[np.float32]:
    chances: NDArray[np.float32] = np.exp(-np.logaddexp(0, -logits))
    return chances
