"""Extractive question answering, from an encoder that points at an answer's two ends."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from qa_ray.backends.runtime import Encoder
from qa_ray.backends.tokens import Framer, TokenizedText, Window, load_tokenizer, tokenize
from qa_ray.protocols import Question
from qa_ray.records import Span

WINDOW_TOKENS = 320
OVERLAP_WORDS = 40
_LONGEST_ANSWER = 40  # words
_ANSWERS = 20


class ReaderInputs:
    """A question and its passage as the windows that the network reads, in training and in use."""

    def __init__(self, folder: Path) -> None:
        self._tokenizer = load_tokenizer(folder)
        self._framer = Framer(self._tokenizer)

    def passage(self, text: str) -> TokenizedText:
        return tokenize(self._tokenizer, text)

    def windows(self, question: str, passage: TokenizedText) -> list[Window]:
        return [self._framer.frame(question, passage, run) for run in passage.windows(WINDOW_TOKENS, OVERLAP_WORDS)]


class SpanReader:
    def __init__(self, folder: Path, threads: int) -> None:
        self._inputs = ReaderInputs(folder)
        self._encoder = Encoder(folder, threads)

    def read(self, questions: Sequence[Question]) -> list[list[Span]]:
        passages = {question.passage: self._inputs.passage(question.passage) for question in questions}
        framed = [self._inputs.windows(question.text, passages[question.passage]) for question in questions]
        logits = self._encoder.run([window for windows in framed for window in windows])
        return [
            best_answers(passages[question.passage], windows, list(islice(logits, len(windows))))
            for question, windows in zip(questions, framed, strict=True)
        ]


def best_answers(passage: TokenizedText, windows: list[Window], logits: list[NDArray[np.float32]]) -> list[Span]:
    """The answers of the window that is surest to hold one."""
    by_window = [_window_answers(passage, *both) for both in zip(windows, logits, strict=True)]
    return max(by_window, key=lambda answers: sum(answer.score for answer in answers), default=[])


def _window_answers(passage: TokenizedText, window: Window, logits: NDArray[np.float32]) -> list[Span]:
    starts, ends = (logits - logits.max(axis=0)).astype(np.float64).T
    odds = np.tril(np.triu(np.outer(np.exp(starts[window.first]), np.exp(ends[window.last]))), _LONGEST_ANSWER)
    chances = odds / (odds.sum() + np.exp(starts[0] + ends[0]))
    rows, columns = np.nonzero(chances > 1e-3)
    words = passage.words[window.words.start : window.words.stop]
    found = [Span(words[i].start, words[j].end, float(chances[i, j])) for i, j in zip(rows, columns, strict=True)]
    return sorted(found, key=lambda answer: -answer.score)[:_ANSWERS]
