"""The article in a JSON object or a table's row, whatever its columns are called."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from qa_ray.errors import InputError
from qa_ray.formats.markup import clean_title, holds_markup, without_entities
from qa_ray.formats.pages import article_from_html
from qa_ray.formats.reading import UNDECODED, ReadOptions
from qa_ray.records import Article, Digest, Record

# Best first, as `_spelled` spells them.
_USUAL_NAMES = {
    "text": (
        *("text", "content", "maintext", "body", "articlebody", "articletext", "articlecontent", "bodytext"),
        *("fulltext", "contenttext", "postcontent", "contenthtml", "bodyhtml", "html", "article", "story"),
    ),
    "title": ("title", "headline", "articletitle", "posttitle", "webtitle"),
    "id": ("id", "articleid", "postid", "storyid", "guid", "uuid"),
    "url": ("url", "link", "permalink", "articleurl", "canonicalurl", "weburl"),
}
_NAMES_SHOWN = 20

Cells = Iterable[tuple[str, Any]]  # by column; a value that could not be read is an InputError


def _names_for(field: str, options: ReadOptions) -> Sequence[str]:
    return (_spelled(options.columns[field]),) if field in options.columns else _USUAL_NAMES[field]


def field_in(column: str, options: ReadOptions) -> str | None:
    """Which field of an article a column of this name may hold."""
    name = _spelled(column)
    return next((field for field in _USUAL_NAMES if name in _names_for(field, options)), None)


def why_no_articles(columns: Sequence[str], options: ReadOptions) -> str | None:
    """None if a table with these columns has all that is needed."""
    if "\0" in "".join(columns):
        return f"It {options.encoding_fault}"
    spelled = set(map(_spelled, columns))
    for field in ("text", *options.columns):
        if spelled.isdisjoint(_names_for(field, options)):
            return _missing(field, columns, options)
    return None


def article_from_row(place: str, cells: Cells, options: ReadOptions) -> Record:
    """`place` names the file and row. It is the id of an article that has none."""
    given, name = list(cells), place
    row: dict[str, list[Any]] = {}
    for column, value in given:
        row.setdefault(_spelled(column), []).append(value)
    try:
        name = _field("id", row, options) or place
        title, url, text = (_field(field, row, options) for field in ("title", "url", "text"))
        if text is None:
            columns = [column for column, _ in given]
            is_named = not row.keys().isdisjoint(_names_for("text", options))
            raise InputError("The text is empty." if is_named else _missing("text", columns, options))
        if UNDECODED.search(f"{text}{title}"):  # cleaning would hide it
            return Article(id=name, text=text, title=title, url=url)
        title = title and clean_title(title)
        if holds_markup(text):
            return article_from_html(text, id=name, title=title, url=url)
        return Article(id=name, text=without_entities(text), title=title, url=url)
    except InputError as error:
        return _failed(name, place, str(error))


def article_from_text_row(place: str, cells: Cells, options: ReadOptions) -> Record:
    """For a file that was decoded with the user's encoding, which may have been the wrong one."""
    record = article_from_row(place, cells, options)
    for field in ("text", "title", "url"):
        if UNDECODED.search(getattr(record, field) or ""):
            return _failed(record.id, place, f"The {field} {options.encoding_fault}")
    return record


def _failed(name: str | None, place: str, cause: str) -> Digest:
    return Digest(id=name, error=cause if name == place else f"{place}: {cause}")


def _field(field: str, row: dict[str, list[Any]], options: ReadOptions) -> str | None:
    names = _names_for(field, options)
    if field == "text":
        return _first_text([row[name] for name in names if name in row])
    name = next((name for name in names if name in row), names[0])
    # Under a less usual name, a list or an object is something else: a "link" may be several.
    values = [
        value
        for value in row.get(name, ())
        if name == names[0] or isinstance(value, str | int if field == "id" else str)
    ]
    return _agreed(field, values)


def _first_text(columns: list[list[Any]]) -> str | None:
    """An export may have several columns for the body, and fill one."""
    filled = next((values for values in columns if any(values)), None)
    if filled is None:
        return "" if any(value is not None for values in columns for value in values) else None
    return _agreed("text", filled)


def _agreed(field: str, values: list[Any]) -> str | None:
    """The value of a column, or of several that have the same name."""
    texts = {_string(field, value) for value in values if value is not None}
    if len(texts - {""}) > 1:
        raise InputError(f"Two columns of one name disagree on the {field}. Rename one.")
    return max(texts, default=None)


def _string(field: str, value: Any) -> str:
    if isinstance(value, InputError):
        raise InputError(f"The {field} cannot be read: {value}")
    if isinstance(value, list | dict) or not (isinstance(value, str) or field in ("id", "title")):
        raise InputError(f"The {field} must be a string, not {type(value).__name__}.")
    return str(value)


def _missing(field: str, columns: Sequence[str], options: ReadOptions) -> str:
    if UNDECODED.search("".join(columns)):
        return f"It {options.encoding_fault}"
    found = ", ".join(column[:40] for column in list(filter(None, columns))[:_NAMES_SHOWN]) or "none"
    return f'No "{options.columns.get(field, field)}" field. Found: {found}. Name it with --column {field}=NAME.'


def _spelled(name: str) -> str:
    """ "articleBody", "article_body" and " Article Body" are one name."""
    return _letters_of(name[:200])


@lru_cache(maxsize=1024)
def _letters_of(name: str) -> str:
    # A database's own "_id" or "@id" often stands beside the article's "id".
    return re.sub(r"(?!^[_@])[\W_]", "", name.strip().casefold()) or name
