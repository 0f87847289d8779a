"""The records that pass between steps. Every position is a code point offset into the original text."""

from dataclasses import dataclass, field, fields, replace
from typing import Any, NamedTuple

DEFAULT_PAIRS = 5


class Span(NamedTuple):
    """`text[start:end]`, with a model's probability where it has one."""

    start: int
    end: int
    score: float = 0.0

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def overlaps(self, other: Span) -> bool:
        return self.start < other.end and other.start < self.end


@dataclass(frozen=True, kw_only=True)
class Article:
    text: str
    id: str | None = None
    title: str | None = None
    url: str | None = None
    notes: tuple[str, ...] = ()  # what its digest should say of it, such as that it is only a teaser


class Query(NamedTuple):
    text: str  # in lower case
    demand: int = 1  # impressions, or whatever else its log counts


@dataclass(frozen=True, kw_only=True)
class Pair:
    question: str
    label: str = ""
    answer: str
    start: int
    end: int
    snippet: str = ""
    score: float = 1.0
    queries: tuple[str, ...] = ()

    # A generated question's cluster, for the summarizer: the best questions for its span. Never written out.
    drafts: tuple[str, ...] = field(default=(), repr=False, compare=False)
    other_answers: tuple[str, ...] = field(default=(), repr=False, compare=False)  # that SQuAD also accepts

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)

    def to_dict(self) -> dict[str, Any]:
        written = {part.name: getattr(self, part.name) for part in fields(self) if part.compare}
        return written | {"queries": list(self.queries)}


@dataclass(frozen=True, kw_only=True)
class Digest:
    """An article with its headline and pairs or, if `error` is set, the reason why it has none."""

    id: str | None = None
    url: str | None = None
    title: str | None = None
    text: str = field(default="", repr=False)
    headline: str | None = None
    pairs: tuple[Pair, ...] = ()
    notes: tuple[str, ...] = ()
    attention: tuple[Span, ...] | None = field(default=None, repr=False)
    unanswered: tuple[str, ...] | None = None
    error: str | None = None

    # What the steps tell each other; never written out.
    pairs_wanted: int = field(default=0, repr=False, compare=False)
    candidates: tuple[Span, ...] = field(default=(), repr=False, compare=False)
    part_of: str | None = field(default=None, repr=False, compare=False)  # the article, if this is a paragraph

    def noting(self, note: str) -> Digest:
        return replace(self, notes=(*self.notes, note))

    def to_dict(self) -> dict[str, Any]:
        """The digest as JSON values, the same from every interface."""
        if self.error is not None:
            return {"id": self.id, "error": self.error}
        record: dict[str, Any] = {
            "id": self.id,
            "url": self.url,
            "title": self.title,
            "text": self.text,
            "headline": self.headline,
            "pairs": [pair.to_dict() for pair in self.pairs],
            "notes": list(self.notes),
        }
        if self.attention is not None:
            record["attention"] = [list(word) for word in self.attention]
        if self.unanswered is not None:
            record["unanswered"] = list(self.unanswered)
        return record


Record = Article | Digest  # what reading gives: a digest here is one that failed
