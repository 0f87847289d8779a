"""Step 1: which spans of the article readers will ask about."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from qa_ray.backends.models import Models
from qa_ray.furniture import is_in_story
from qa_ray.language import foreign_language
from qa_ray.prompts import prose
from qa_ray.protocols import AttentionMap
from qa_ray.records import Digest, Span
from qa_ray.summarize.bounds import well_bounded
from qa_ray.summarize.step import Step
from qa_ray.text import index_at, same_answer, sentence_around, sentences

_CANDIDATES_PER_PAIR = 3
_SPARE_CANDIDATES = 3
_SAME_SENTENCE_DISCOUNT = 0.6  # for each better candidate in the sentence, to spread pairs over the story

# News puts what matters first, but the model sees one window at a time and cannot tell the third from
# the thirtieth. Interest fades past the opening, to a floor from which a strong last line can still win.
_OPENING_CHARACTERS = 1_500
_FADE_CHARACTERS = 3_000
_FADE_FLOOR = 0.4


class AttentionStep(Step):
    def __init__(self, models: Models) -> None:
        self._mapper = models.attention_mapper()

    def run(self, digests: list[Digest]) -> list[Digest]:
        maps = self._mapper.map([digest.text for digest in digests])
        return [_with_map(digest, found) for digest, found in zip(digests, maps, strict=True)]


def _with_map(digest: Digest, found: AttentionMap) -> Digest:
    if digest.attention is not None:
        words = (Span(word.start, word.end, round(word.score * _fade(word), 4)) for word in found.words)
        digest = replace(digest, attention=tuple(words))
    chosen: list[Span] = []
    for span in sorted(_proposals(digest.text, found.spans), key=lambda span: -span.score):
        if len(chosen) == _CANDIDATES_PER_PAIR * digest.pairs_wanted + _SPARE_CANDIDATES:
            break
        if _is_new(digest.text, span, chosen):
            chosen.append(span)
    return replace(digest, candidates=tuple(chosen))


def _is_new(text: str, span: Span, chosen: list[Span]) -> bool:
    """Not a repeat of a better candidate, nor from a passage in another language."""
    if any(span.of(text) == other.of(text) for other in chosen):
        return False
    return not foreign_language(sentence_around(text, span).of(text))


def _proposals(text: str, spans: list[Span]) -> Iterator[Span]:
    every, story = sentences(text), set(prose(text))
    by_sentence = defaultdict(list)
    for span in spans:
        if is_in_story(text, span):
            by_sentence[every[index_at(every, span.start)]].append(span)
    for sentence, inside in by_sentence.items():
        if sentence in story or not story:
            for rank, span in enumerate(sorted(_pooled(text, inside), key=lambda span: -span.score)):
                yield span._replace(score=span.score * _fade(span) * _SAME_SENTENCE_DISCOUNT**rank)


def _pooled(text: str, spans: list[Span]) -> Iterator[Span]:
    """The likeliest spans that do not overlap, each with the chance of all that say nearly the same."""
    left = sorted(spans, key=lambda span: -span.score)
    while left:
        if best := well_bounded(text, left[0]):
            alike = [s for s in left if s.overlaps(best) and same_answer(s.of(text), best.of(text))]
            yield best._replace(score=min(1.0, sum(span.score for span in alike)))
            left = [span for span in left if not span.overlaps(best)]
        else:
            del left[0]


def _fade(span: Span) -> float:
    past = max(0, span.start - _OPENING_CHARACTERS) / _FADE_CHARACTERS
    return _FADE_FLOOR + (1 - _FADE_FLOOR) / (1 + past) ** 2
