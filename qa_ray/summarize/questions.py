"""Steps 2 and 3: a question for each span, and the check that decides whether the pair stays."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from qa_ray.backends.models import Models
from qa_ray.prompts import evidence, question_prompt
from qa_ray.protocols import Draft, Generator, Question
from qa_ray.records import Digest, Pair, Span
from qa_ray.summarize import checks
from qa_ray.summarize.confidence import chance_sound
from qa_ray.summarize.drafts import write
from qa_ray.summarize.step import Step
from qa_ray.text import same_answer, sentence_around

_SPANS_PER_PAIR = 2  # tried for each pair still missing, so that there is a choice
_LEAST_AGREEMENT = 0.5  # of the reader's probability, on answers like the span
_LEAST_SCORE = 0.3
_INTEREST_POWER = 0.3  # how far a span's interest counts against its pair's score


@dataclass
class Attempt:
    digest: Digest
    span: Span
    draft: Draft
    fault: str | None
    agreement: float = 0.0
    score: float = 0.0
    drafts: tuple[str, ...] = ()  # the best of all that were written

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
            score=self.score,
            drafts=self.drafts,
        )


class QuestionStep(Step):
    def __init__(self, models: Models) -> None:
        self._generator = models.generator("questions")
        self._reader = models.reader()

    def run(self, digests: list[Digest]) -> list[Digest]:
        tried: list[list[Attempt]] = [[] for _ in digests]
        while todo := [(n, span) for n, digest in enumerate(digests) for span in _next_spans(digest, tried[n])]:
            for (n, _), attempt in zip(todo, self.attempt([(digests[n], span) for n, span in todo]), strict=True):
                tried[n].append(attempt)
        return [_with_pairs(digest, attempts) for digest, attempts in zip(digests, tried, strict=True)]

    def attempt(self, spans: Sequence[tuple[Digest, Span]]) -> list[Attempt]:
        """A question for each span, checked and scored."""
        attempts = ask(self._generator, spans)
        readable = [attempt for attempt in attempts if not attempt.fault]
        passages = [evidence(attempt.digest, attempt.span) for attempt in readable]
        questions = [Question(a.draft.text, passage) for a, (passage, _) in zip(readable, passages, strict=True)]
        for attempt, (passage, place), found in zip(readable, passages, self._reader.read(questions), strict=True):
            # The same words elsewhere do not count: the snippet must be the sentence that answers.
            here = (span for span in found if span.overlaps(place))
            attempt.agreement = sum(span.score for span in here if same_answer(span.of(passage), attempt.answer))
            attempt.score = chance_sound(attempt.draft, attempt.agreement)
            if attempt.agreement < _LEAST_AGREEMENT:
                attempt.fault = checks.NOT_FOUND_AGAIN
            elif attempt.score < _LEAST_SCORE:
                attempt.fault = checks.DOUBTFUL
        return attempts


def ask(generator: Generator, spans: Sequence[tuple[Digest, Span]]) -> list[Attempt]:
    """For each span, the best question whose wording passes; failing that, the best, with its fault."""
    attempts = []
    written = write(generator, [(digest, question_prompt(digest, span)) for digest, span in spans])
    for (digest, span), drafts in zip(spans, written, strict=True):
        each = [Attempt(digest, span, draft, _fault(draft.text, span, digest.text)) for draft in drafts]
        best = min(each, key=lambda attempt: attempt.fault is not None)
        attempts.append(replace(best, drafts=tuple(draft.text for draft in drafts)))
    return attempts


def _fault(question: str, span: Span, text: str) -> str | None:
    return checks.question_fault(question, span.of(text), text) or checks.story_fault(question, span, text)


def _next_spans(digest: Digest, tried: list[Attempt]) -> Sequence[Span]:
    missing = digest.pairs_wanted - len(_choose(digest, tried)[0])
    return digest.candidates[len(tried) :][: _SPANS_PER_PAIR * missing]


def _choose(digest: Digest, attempts: list[Attempt]) -> tuple[list[Pair], Counter[str]]:
    """The best pairs, and how many others were dropped for each reason."""
    kept: list[Pair] = []
    dropped: Counter[str] = Counter()
    for attempt in sorted(attempts, key=lambda attempt: -attempt.score * attempt.span.score**_INTEREST_POWER):
        if fault := attempt.fault or checks.repeat_fault(attempt.draft.text, attempt.answer, kept):
            dropped[fault] += 1
        elif len(kept) < digest.pairs_wanted:
            kept.append(attempt.pair())
    return kept, dropped


def _with_pairs(digest: Digest, attempts: list[Attempt]) -> Digest:
    kept, dropped = _choose(digest, attempts)
    digest = replace(digest, pairs=tuple(sorted(kept, key=lambda pair: -pair.score)), candidates=())
    if len(kept) == digest.pairs_wanted:
        return digest
    why = f"the article offered {len(attempts) or 'no'} likely answer{'' if len(attempts) == 1 else 's'}"
    if dropped:
        why += ". Questions dropped: " + "; ".join(f"{count} that {fault}" for fault, count in dropped.most_common())
    return digest.noting(f"{len(kept)} of {digest.pairs_wanted} pairs: {why}.")
