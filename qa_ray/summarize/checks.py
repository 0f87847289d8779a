"""Why a question, a label or a headline may not be published. Each check gives its reason, or None."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

from qa_ray.grounding import vocabulary
from qa_ray.protocols import WritingTask
from qa_ray.records import Pair, Span
from qa_ray.summarize.fairness import drops_a_qualifier, misquotes
from qa_ray.summarize.kinds import fits
from qa_ray.terms import content_stems, terms
from qa_ray.text import answer_words, same_answer

INVENTED = "used words that the article lacks"
MALFORMED = "were malformed"
UNCLEAR = "made no sense without the article"
GIVES_AWAY = "gave the answer away"
UNFAIR = "were unfair to the story"
WRONG_KIND = "asked for another kind of answer"
REPEATS = "repeated another pair"
DOUBTFUL = "scored too low"
NOT_FOUND_AGAIN = "were not answered by their span"

_ASKS = re.compile(r"\b(?:what|which|who|whom|whose|when|where|why|how)\b", re.IGNORECASE)
_PRONOUN_SUBJECT = re.compile(r"\b(?:did|does|do|will|would|is|are|was|were|has|have|had) (?:he|she|they)\b")
_PRONOUN = re.compile(r"\b(?:he|she|they|him|his|her|them|their|this (?!week|year|month|season)|these|I|my|we|our)\b")


def wording_fault(written: str, task: WritingTask, text: str) -> str | None:
    """What holds for everything that a model writes."""
    source = vocabulary(text)
    if source.inventions(written, task):
        return INVENTED
    words = terms(written)
    stutters = any(
        (one == other or (times > 1 and one.islower())) and not (one == other and source.has_phrase(one, other))
        for (one, other), times in Counter(pairwise(words)).items()
    )
    unclosed = written.count('"') % 2 or written.count("(") != written.count(")")
    return MALFORMED if not words or stutters or unclosed or "[" in written or "]" in written else None


def question_fault(question: str, answer: str, text: str) -> str | None:
    if not question.endswith("?") or not _ASKS.search(question):
        return MALFORMED
    if fault := wording_fault(question, "questions", text):
        return fault
    asked, answered = content_stems(question), content_stems(answer)
    pronoun = _PRONOUN.search(question)
    if (
        len(asked) < 2
        or _PRONOUN_SUBJECT.search(question)
        or (pronoun and not content_stems(question[: pronoun.start()]))
    ):
        return UNCLEAR
    if len(answered & asked) > len(answered - asked) or _contains(question, answer):
        return GIVES_AWAY
    return None


def story_fault(question: str, answer: Span, text: str) -> str | None:
    """Of a question that is well worded, and yet not what its sentence answers."""
    if drops_a_qualifier(question, text, answer) or misquotes(question, text, answer):
        return UNFAIR
    return None if fits(question, text, answer) else WRONG_KIND


def headline_fault(headline: str, text: str) -> str | None:
    return wording_fault(headline, "headlines", text) or (UNFAIR if drops_a_qualifier(headline, text) else None)


def repeat_fault(question: str, answer: str, kept: Iterable[Pair]) -> str | None:
    asked = content_stems(question)
    for pair in kept:
        other = content_stems(pair.question)
        alike = len(asked & other) / len(asked | other)
        same_kind = answer_words(question)[:1] == answer_words(pair.question)[:1]
        if same_answer(answer, pair.answer) or (same_kind and alike >= 0.7):
            return REPEATS
    return None


def _contains(whole: str, part: str) -> bool:
    return f" {' '.join(answer_words(part))} " in f" {' '.join(answer_words(whole))} "
