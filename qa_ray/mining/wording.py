"""The question that an intent is published under.

It is in searchers' own words, and searchers assume things: "why did the mayor steal the money". So it obeys the
rule on invention, like anything that a model writes.
"""

import re

from qa_ray.casing import casing
from qa_ray.grounding import vocabulary
from qa_ray.mining.intents import Intent
from qa_ray.mining.queries import is_well_put
from qa_ray.mining.votes import backers
from qa_ray.records import Digest, Span

_STRAY_MARKS = re.compile(r"[^\w\s'.,:$£€%&/+-]|[.,:+-]{2,}|(?<!\w)[+-](?!\d)")


def new_words(query: str, digest: Digest) -> list[str]:
    """Those that neither the article nor its title gives ground for."""
    source = f"{digest.title or ''}\n{digest.text}".lower()
    return vocabulary(source).inventions(query, "queries")


def as_published(query: str, digest: Digest) -> str:
    """With the article's capitals, and without the emoji, quotation marks and operators that searchers add."""
    return casing(digest.text).restore(" ".join(_STRAY_MARKS.sub(" ", query).split()).strip(",:&/ "))


def question_for(intent: Intent, answer: Span, digest: Digest) -> str | None:
    """The most demanded paraphrase that keeps to the article's words, of those that did not vote against `answer`."""
    backing = backers(digest.text, intent.ballots, answer)
    best = max(backing.values())
    # One that was read and agreed, before one that was not read; and last, one that wavered.
    ordered = sorted(
        (query.text for query in intent.queries if backing.get(query.text, best) > best / 4),
        key=lambda query: (not is_well_put(query), 1 if query not in backing else 2 * (backing[query] < 0.7 * best)),
    )
    if query := next((query for query in ordered if not new_words(query, digest)), None):
        written = as_published(query, digest)
        return f"{written[0].upper()}{written[1:]}?"
    return None
