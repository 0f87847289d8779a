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
from qa_ray.text import sentence_around, word_f1

LOWEST_SCORE = 0.5


@dataclass
class _Search:
    """One article's search for pairs."""

    digest: Digest
    untried: deque[Span]
    kept: list[Pair] = field(default_factory=list)
    dropped: Counter[str] = field(default_factory=Counter)

    def next_spans(self) -> list[Span]:
        missing = self.digest.pairs_wanted - len(self.kept)
        return [self.untried.popleft() for _ in range(min(missing, len(self.untried)))]

    def result(self) -> Digest:
        digest = replace(self.digest, pairs=tuple(sorted(self.kept, key=lambda pair: -pair.score)), candidates=())
        if len(self.kept) == digest.pairs_wanted:
            return digest
        tried = len(self.kept) + self.dropped.total()
        why = f"the article offered {tried or 'no'} likely answer{'' if tried == 1 else 's'}"
        if self.dropped:
            why += ". Questions dropped: " + "; ".join(f"{n} that {fault}" for fault, n in self.dropped.most_common())
        return digest.noting(f"{len(self.kept)} of {digest.pairs_wanted} pairs: {why}.")


@dataclass(frozen=True)
class _Attempt:
    search: _Search
    span: Span
    draft: Draft

    @property
    def answer(self) -> str:
        return self.span.of(self.search.digest.text)


class QuestionStep(Step):
    def __init__(self, models: Models) -> None:
        self._generator = models.generator("questions")
        self._reader = models.reader()

    def run(self, digests: list[Digest]) -> list[Digest]:
        searches = [_Search(digest, deque(digest.candidates)) for digest in digests]
        # Each round tries only as many spans as are still missing, since a question is the costly part.
        while todo := [(search, span) for search in searches for span in search.next_spans()]:
            drafts = ask(self._generator, [(search.digest, span) for search, span in todo])
            attempts = [_Attempt(search, span, draft) for (search, span), draft in zip(todo, drafts, strict=True)]
            self._read_back([attempt for attempt in attempts if _is_well_written(attempt)])
        return [search.result() for search in searches]

    def _read_back(self, attempts: list[_Attempt]) -> None:
        questions = [
            Question(attempt.draft.text, evidence(attempt.search.digest, attempt.span)[0]) for attempt in attempts
        ]
        for attempt, question, found in zip(attempts, questions, self._reader.read(questions), strict=True):
            search, (start, end, _), text = attempt.search, attempt.span, attempt.search.digest.text
            agreement = sum(span.score for span in found if word_f1(span.of(question.passage), attempt.answer) >= 0.5)
            score = _chance_sound(agreement, attempt)
            if score < LOWEST_SCORE or agreement < 0.5:
                search.dropped[checks.NOT_FOUND_AGAIN] += 1
            elif fault := checks.repeat_fault(question.text, attempt.answer, search.kept):
                search.dropped[fault] += 1
            else:
                snippet = sentence_around(text, attempt.span).of(text)
                search.kept.append(
                    Pair(
                        question=question.text,
                        answer=attempt.answer,
                        start=start,
                        end=end,
                        snippet=snippet,
                        score=score,
                    )
                )


def ask(generator: Generator, spans: Sequence[tuple[Digest, Span]]) -> list[Draft]:
    """A question for each span, not yet checked."""
    drafts = generator.generate([question_prompt(digest, span) for digest, span in spans])
    best = [found[0] if found else Draft("", -math.inf) for found in drafts]
    return [
        draft._replace(text=vocabulary(digest.text).respell(draft.text))
        for (digest, _), draft in zip(spans, best, strict=True)
    ]


def _is_well_written(attempt: _Attempt) -> bool:
    fault = checks.question_fault(attempt.draft.text, attempt.answer, attempt.search.digest.text)
    if fault:
        attempt.search.dropped[fault] += 1
    return fault is None


def _chance_sound(agreement: float, attempt: _Attempt) -> float:
    return round(agreement, 3)
