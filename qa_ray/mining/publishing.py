"""Step 7: intents that have voted become pairs, or questions that the article leaves unanswered."""

from collections.abc import Sequence
from dataclasses import replace

from qa_ray.mining.intents import Intent
from qa_ray.mining.queries import is_closed
from qa_ray.mining.report import KEPT, UNANSWERED, Stage
from qa_ray.mining.votes import Vote, attended
from qa_ray.mining.wording import question_for
from qa_ray.prompts import lead
from qa_ray.records import Digest, Pair, Span
from qa_ray.summarize.bounds import well_bounded
from qa_ray.tally import Tally
from qa_ray.terms import content_stems
from qa_ray.text import sentence_around, words

_LEAST_ANSWERABLE = 0.5
_UNSURE = "the reader was unsure of the answer"
_NEW_WORDS = "every wording has words that the article lacks"


def publish(
    digest: Digest,
    voted: Sequence[tuple[Intent, Vote]],
    labels: Sequence[str],
    scores: Sequence[float],
    least_score: float,
    tally: Tally,
) -> Digest:
    """`voted` is in order of demand, and so is the result."""
    text, pairs, winners = digest.text, [], []
    fates = []
    for (intent, vote), label, score in zip(voted, labels, scores, strict=True):
        if vote.answer is None or score < least_score:
            fate = UNANSWERED if vote.answerable < _LEAST_ANSWERABLE else _UNSURE
        elif not (question := question_for(intent, vote.answer, digest)):
            fate = _NEW_WORDS
        elif not (span := _shown_answer(question, vote.answer, digest)):
            fate = _UNSURE
        else:
            fate = KEPT
            pair = Pair(question=question, answer=span.of(text), start=span.start, end=span.end, score=score)
            queries = tuple(query.text for query in intent.queries)
            pairs.append(replace(pair, label=label, snippet=sentence_around(text, span).of(text), queries=queries))
            winners += attended(text, list(intent.ballots.values()))
        tally[Stage.VOTE, fate] += 1
        fates.append(fate)

    unanswered = (intent.queries[0].text for (intent, _), fate in zip(voted, fates, strict=True) if fate == UNANSWERED)
    digest = replace(digest, pairs=tuple(pairs), unanswered=tuple(unanswered))
    if digest.attention is not None:
        digest = replace(digest, attention=_attention_map(text, winners))
    if set(fates) == {UNANSWERED}:
        digest = digest.noting("No pairs: the article answers none of its readers' questions.")
    left_out = "; ".join(f"{fates.count(why)} where {why}" for why in (_UNSURE, _NEW_WORDS) if why in fates)
    return digest.noting(f"Questions left out: {left_out}.") if left_out else digest


def _shown_answer(question: str, voted: Span, digest: Digest) -> Span | None:
    """No phrase says yes or no, so such a question gets a whole sentence, which must speak of what it asks."""
    if not is_closed(question.lower()):
        return well_bounded(digest.text, voted) or voted
    sentence = sentence_around(digest.text, voted)
    subject = content_stems(digest.title or lead(digest.text).of(digest.text))
    asked = content_stems(question.lower())
    asked = (asked - subject) or asked
    return sentence if 2 * len(asked & content_stems(sentence.of(digest.text))) > len(asked) else None


def _attention_map(text: str, winners: Sequence[Span]) -> tuple[Span, ...]:
    """Every word, with its largest share of a vote that it won."""
    shares = {word.start: round(word.score, 3) for word in sorted(winners, key=lambda word: word.score)}
    return tuple(word._replace(score=shares.get(word.start, 0.0)) for word in words(text))
