"""Extractive question answering, from QANet."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import torch

from qa_ray.backends.bundle import Bundle
from qa_ray.backends.papers.lexicon import SPECIAL, Lexicon, forms_of
from qa_ray.backends.papers.runtime import Loaded
from qa_ray.backends.reader import OVERLAP_WORDS, WINDOW_TOKENS, best_answers
from qa_ray.backends.tokens import TokenizedText, Window
from qa_ray.nn.network import Batch, padded
from qa_ray.nn.shapes import CHARACTER_COUNT, PAD, START
from qa_ray.protocols import Question
from qa_ray.records import Span

_WORD_CHARACTERS = 16
_LONGEST_QUESTION = 50


class Reading(NamedTuple):
    passage: list[str]
    question: list[str]


class QANetInputs:
    """A question and its passage as the network reads them, in training and in use."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon

    def passage(self, text: str) -> tuple[TokenizedText, list[tuple[Window, list[str]]]]:
        """Each window comes with its tokens as they are spelt."""
        tokenized, forms = self._lexicon.read(text)
        windows = []
        for run in tokenized.windows(WINDOW_TOKENS, OVERLAP_WORDS):
            tokens, words = tokenized.tokens(run), slice(run.start, run.stop)
            spelt, shift = [SPECIAL[START], *forms[tokens.start : tokens.stop]], 1 - tokens.start
            first, last = tokenized.first[words] + shift, tokenized.last[words] + shift
            windows.append((Window(self._lexicon.ids(spelt), run, first, last), spelt))
        return tokenized, windows

    @staticmethod
    def question(text: str) -> list[str]:
        return forms_of(text[:1000])[:_LONGEST_QUESTION] or ["?"]

    def batch(self, readings: Sequence[Reading]) -> Batch:
        distinct = {SPECIAL[PAD]: 0}
        passages, questions = (
            padded(([distinct.setdefault(form, len(distinct)) for form in forms] for forms in side), 0)
            for side in zip(*readings, strict=True)
        )
        spellings = "".join(form[:_WORD_CHARACTERS].ljust(_WORD_CHARACTERS, chr(PAD)) for form in distinct)
        characters = torch.frombuffer(bytearray(spellings, "latin-1", "replace"), dtype=torch.uint8)
        return {
            "ids": torch.tensor(self._lexicon.ids(distinct)),
            "characters": characters.long().view(len(distinct), -1) % CHARACTER_COUNT,
            "passages": passages,
            "questions": questions,
        }


class QANetReader:
    def __init__(self, bundle: Bundle, threads: int) -> None:
        self._model = Loaded[Reading](bundle, threads)
        self._inputs = QANetInputs(self._model.lexicon)

    def read(self, questions: Sequence[Question]) -> list[list[Span]]:
        passages = {text: self._inputs.passage(text) for text in {question.passage for question in questions}}
        readings = [
            Reading(spelt, self._inputs.question(q.text)) for q in questions for _, spelt in passages[q.passage][1]
        ]
        logits = iter(
            self._model.run(
                readings,
                lambda reading: len(reading.passage),
                self._inputs.batch,
                lambda **words: self._model.network.logits(**words).cpu().numpy(),
            )
        )
        return [
            best_answers(tokenized, [window for window, _ in windows], list(islice(logits, len(windows))))
            for tokenized, windows in (passages[question.passage] for question in questions)
        ]
