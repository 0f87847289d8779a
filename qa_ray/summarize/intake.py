"""Articles become empty digests, or are turned away with the reason."""

import re
from dataclasses import replace

from qa_ray import limits
from qa_ray.errors import InputError
from qa_ray.language import foreign_language
from qa_ray.records import Article, Digest, Record
from qa_ray.terms import FUNCTION_WORDS

_FEWEST_WORDS = 8
_FEWEST_FUNCTION_WORDS = 0.08  # as a share; news has about 0.4
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\ufffd]")
_SURROGATE = re.compile("[\ud800-\udfff]")


def check_pairs(pairs: int) -> None:
    if type(pairs) is not int or not 1 <= pairs <= limits.PAIRS:
        raise InputError(f"pairs must be a whole number from 1 to the limit of {limits.PAIRS}, not {pairs!r}.")


def admit(article: Record, pairs: int, attention: bool) -> Digest:
    """A digest for the steps to fill. They pass over one that wants no pairs."""
    if isinstance(article, Digest):
        return replace(article, pairs_wanted=0)
    if article.notes and article.text == "":  # they say why
        return Digest(id=article.id, url=article.url, title=article.title, notes=article.notes)
    if error := _why_no_article(article):
        return Digest(id=article.id, error=error)
    note = _why_unreadable(article.text)
    return Digest(
        id=article.id,
        url=article.url,
        title=article.title,
        text=article.text,
        notes=(*article.notes, f"No pairs or headline: {note}.") if note else article.notes,
        attention=() if attention else None,
        pairs_wanted=0 if note else pairs,
    )


def _why_no_article(article: Article) -> str | None:
    optional = {"title": article.title, "url": article.url}
    fields = {"text": article.text} | {name: value for name, value in optional.items() if value is not None}
    for name, value in fields.items():
        if not isinstance(value, str):
            return f"The {name} must be a string, not {type(value).__name__}."
    start = article.text[:10_000]
    if len(_CONTROL.findall(start)) > max(2, len(start) // 50):
        return "This is binary data, not UTF-8 text."
    for name, value in fields.items():
        if len(value) > limits.ARTICLE_CHARACTERS:
            return f"The {name} is over the limit of {limits.ARTICLE_CHARACTERS:,} characters."
        if broken := _SURROGATE.search(value):
            return f"The {name} is not valid UTF-8 at character {broken.start():,}. Save it as UTF-8."
    return None if article.text.strip() else "The text is empty."


def _why_unreadable(text: str) -> str | None:
    if language := foreign_language(text):
        return f"the text seems to be in {language}, and qa-ray reads English only"
    words = re.findall(r"\w+", text.lower())
    if len(words) < _FEWEST_WORDS:
        return f"the text is too short, at under {_FEWEST_WORDS} words"
    if sum(word in FUNCTION_WORDS for word in words) < _FEWEST_FUNCTION_WORDS * len(words):
        return "the text does not read as English sentences"
    return None
