"""Steps 2 and 3: a question for each span, and the check that decides whether the pair stays."""

import math
from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from qa_ray.backends.models import Models
from qa_ray.grounding import vocabulary
from qa_ray.prompts import evidence, question_prompt
from qa_ray.protocols import Draft, Generator, Question
from qa_ray.records import Digest, Pair, Span
from qa_ray.summarize import checks
from qa_ray.summarize.step import Step
from qa_ray.text import same_answer, sentence_around

_LEAST_AGREEMENT = 0.5  # of the reader's probability, on answers like the span
_SMALLEST_ROUND = 6  # a round costs about the same for any fewer questions


@dataclass
class _Attempt:
    digest: Digest
    span: Span
    draft: Draft
    fault: str | None = None
    agreement: float = 0.0

    @property
    def answer(self) -> str:
        return self.span.of(self.digest.text)

    def pair(self) -> Pair:
        return Pair(
            question=self.draft.text,
            answer=self.answer,
            start=self.span.start,
            end=self.span.end,
            snippet=sentence_around(self.digest.text, self.span).of(self.digest.text),
            score=round(self.agreement, 3),
        )


@dataclass
class _Search:
    """One article's search for pairs. It judges spans strictly in order, so spare attempts change nothing."""

    digest: Digest
    untried: deque[Span]
    kept: list[Pair] = field(default_factory=list)
    dropped: Counter[str] = field(default_factory=Counter)

    @property
    def missing(self) -> int:
        return self.digest.pairs_wanted - len(self.kept)

    def next_spans(self, spare: int) -> list[Span]:
        return [self.untried.popleft() for _ in range(min(self.missing + spare, len(self.untried)))]

    def judge(self, attempt: _Attempt) -> None:
        if not self.missing:
            return
        if fault := attempt.fault or checks.repeat_fault(attempt.draft.text, attempt.answer, self.kept):
            self.dropped[fault] += 1
        else:
            self.kept.append(attempt.pair())

    def result(self) -> Digest:
        digest = replace(self.digest, pairs=tuple(sorted(self.kept, key=lambda pair: -pair.score)), candidates=())
        if not self.missing:
            return digest
        tried = len(self.kept) + self.dropped.total()
        why = f"the article offered {tried or 'no'} likely answer{'' if tried == 1 else 's'}"
        if self.dropped:
            why += ". Questions dropped: " + "; ".join(f"{n} that {fault}" for fault, n in self.dropped.most_common())
        return digest.noting(f"{len(self.kept)} of {digest.pairs_wanted} pairs: {why}.")


class QuestionStep(Step):
    def __init__(self, models: Models) -> None:
        self._generator = models.generator("questions")
        self._reader = models.reader()

    def run(self, digests: list[Digest]) -> list[Digest]:
        searches = [_Search(digest, deque(digest.candidates)) for digest in digests]
        # Questions are the costly part, so each round tries little more than the spans still missing.
        while unfinished := [search for search in searches if search.missing and search.untried]:
            room = max(0, _SMALLEST_ROUND - sum(search.missing for search in unfinished))
            spare = math.ceil(room / len(unfinished))
            todo = [(search, span) for search in unfinished for span in search.next_spans(spare)]
            attempts = self._attempt([(search.digest, span) for search, span in todo])
            for (search, _), attempt in zip(todo, attempts, strict=True):
                search.judge(attempt)
        return [search.result() for search in searches]

    def _attempt(self, spans: list[tuple[Digest, Span]]) -> list[_Attempt]:
        attempts = [_Attempt(*asked, draft) for asked, draft in zip(spans, ask(self._generator, spans), strict=True)]
        for attempt in attempts:
            attempt.fault = checks.question_fault(attempt.draft.text, attempt.answer, attempt.digest.text)
        self._read_back([attempt for attempt in attempts if not attempt.fault])
        return attempts

    def _read_back(self, attempts: list[_Attempt]) -> None:
        passages = [evidence(attempt.digest, attempt.span) for attempt in attempts]
        questions = [Question(a.draft.text, passage) for a, (passage, _) in zip(attempts, passages, strict=True)]
        for attempt, (passage, place), found in zip(attempts, passages, self._reader.read(questions), strict=True):
            # The same words elsewhere do not count: the snippet must be the sentence that answers.
            here = (span for span in found if span.overlaps(place))
            attempt.agreement = sum(span.score for span in here if same_answer(span.of(passage), attempt.answer))
            if attempt.agreement < _LEAST_AGREEMENT:
                attempt.fault = checks.NOT_FOUND_AGAIN


def ask(generator: Generator, spans: Sequence[tuple[Digest, Span]]) -> list[Draft]:
    """A question for each span, not yet checked."""
    drafts = generator.generate([question_prompt(digest, span) for digest, span in spans])
    best = [found[0] if found else Draft("", -math.inf) for found in drafts]
    return [
        draft._replace(text=vocabulary(digest.text).respell(draft.text))
        for (digest, _), draft in zip(spans, best, strict=True)
    ]
