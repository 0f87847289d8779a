"""What the HTTP routes take and give."""

from dataclasses import replace
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, Strict, model_validator

from qa_ray import limits
from qa_ray.formats.corpora import check_answers
from qa_ray.formats.digests import FormatName
from qa_ray.records import DEFAULT_PAIRS, Digest, Pair, Span
from qa_ray.text import sentence_around

Text = Annotated[str, Field(max_length=limits.ARTICLE_CHARACTERS)]
Words = Annotated[Text, Field(pattern=r"\S")]
Texts = Annotated[list[Text], Field(fail_fast=True)]
Share = Annotated[float, Field(ge=0, le=1)]
WordWeight = Annotated[tuple[NonNegativeInt, NonNegativeInt, Share], Strict(False)]  # JSON has no tuples


class _Body(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, json_schema_serialization_defaults_required=True)

    @model_validator(mode="before")
    @classmethod
    def _no_unknown_field(cls, given: Any) -> Any:
        """The first is enough: pydantic would take seconds to list a body's worth."""
        for name in given if isinstance(given, dict) else ():
            if name not in cls.model_fields:
                raise ValueError(f"Unknown field {name[:50]!r}. The fields are {', '.join(cls.model_fields)}")
        return given


def _only_if_set(description: str) -> Any:
    return Field(None, description=description, fail_fast=True, exclude_if=lambda value: value is None)


def _requiring(field: str) -> dict[str, Any]:
    return {"required": [field], "properties": {field: {"type": "string", "minLength": 1}}}


class SummarizeRequest(_Body):
    model_config = ConfigDict(json_schema_extra={"oneOf": [_requiring("text"), _requiring("html")]})

    text: str | None = Field(None, description=f"The body, of at most {limits.ARTICLE_CHARACTERS:,} characters.")
    html: str | None = Field(None, description="In place of text: a page or a fragment, whose article is extracted.")
    title: str | None = None
    id: str | None = None
    pairs: int = Field(DEFAULT_PAIRS, ge=1, le=limits.PAIRS)
    attention: bool = False

    @model_validator(mode="after")
    def _one_article(self) -> Self:
        if (self.text is None) == (self.html is None):
            raise ValueError("Give either text or html")
        return self


class PairBody(_Body):
    question: Words
    label: Text = ""
    answer: Words
    start: NonNegativeInt = Field(description="text[start:end] == answer, in Unicode code points.")
    end: NonNegativeInt
    snippet: Text = Field("", description="The answer's whole sentence. An export fills in one that is empty.")
    score: Share = 1.0
    queries: Texts = []

    def record(self) -> Pair:
        return replace(Pair(**dict(self)), queries=tuple(self.queries))


class DigestBody(_Body):
    id: Text | None = None
    url: Text | None = None
    title: Text | None = None
    text: Words
    headline: Text | None = None
    pairs: list[PairBody] = Field([], max_length=limits.PAIRS)
    notes: Texts = []
    attention: list[WordWeight] | None = _only_if_set("On request: [start, end, weight] for each word.")
    unanswered: list[Text] | None = _only_if_set("In a mined digest: what the article does not answer.")

    def record(self) -> Digest:
        """Raises `InputError` for an answer that is not where it says."""
        digest = replace(
            Digest(**dict(self)),
            pairs=tuple(pair.record() for pair in self.pairs),
            notes=tuple(self.notes),
            attention=None if self.attention is None else tuple(Span(*word) for word in self.attention),
            unanswered=None if self.unanswered is None else tuple(self.unanswered),
        )
        check_answers(digest)
        return replace(digest, pairs=tuple(_with_snippet(self.text, pair) for pair in digest.pairs))


def _with_snippet(text: str, pair: Pair) -> Pair:
    return pair if pair.snippet else replace(pair, snippet=sentence_around(text, pair.span).of(text))


class ExportRequest(_Body):
    digest: DigestBody
    format: FormatName


class ArticleBody(_Body):
    id: str | None
    url: str | None
    title: str | None
    text: str
    notes: list[str] = Field(description="What to know of it, such as that it is only a teaser.")


class ReadResponse(_Body):
    articles: list[ArticleBody]
    notes: list[str] = Field(description="Which of the file's records were left out, and why.")


class ErrorResponse(_Body):
    error: str
