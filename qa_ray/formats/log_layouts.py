"""Which columns of a query log hold the query, the page and the count."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from anyascii import anyascii

from qa_ray.errors import InputError

# Best first, as `_spelled` spells them.
_QUERY_NAMES = (
    r"(?:top |search |user )?(?:query|queries)(?: text)?|search (?:terms?|phrase)"
    r"|(?:haufigste )?suchanfragen?|suchbegriff|requetes?(?: les plus frequentes)?"
    r"|(?:top |principais )?consultas?(?: principales)?|query piu frequenti|(?:\w+ )*zoekopdrachten|\w*kueri",
    r"keywords?|question|term|q",
)
_PAGE_NAMES = (
    r"(?!site |search |refer)(?:\w+ )*url|(?:landing )?page(?: path)?|link|address|path|seite|pagina",
    r"(?:article|page|story|doc|document) id|article",
    r"id",
)
_COUNT_NAMES = (
    r"(?!previous).*\b(?:impr|impressions?|impressionen|impresiones|impressoes|impressioni|vertoningen)",
    r"(?:event )?count|(?:total )?(?:unique )?searches|(?:search )?volume|frequency|freq|popularity score|hits|views",
    r"(?!previous).*\b(?:clicks?|klicks|clics|cliques)",
)
_URL = re.compile(r"https?://\S.*|www\.\S+", re.IGNORECASE)
# Row numbers, ORCAS's document ids, and the other dimensions of Search Console's API: date, device, appearance.
_CODE = re.compile(r"[\d.,:%TZ+ -]*|D\d+|[A-Z_]+")
_COUNTRY = re.compile(r"[a-z]{3}")
_CAPITALISED = re.compile(r"[A-ZÀ-Þ].*")  # as countries and devices are, and its queries never
_PERCENT = re.compile(r"[\d.,]+\s?%|%\s?[\d.,]+")
# The columns of Search Console's plain and comparison exports, in any language: how many, and which has the CTR.
_CONSOLE_EXPORTS = {5: 3, 9: 5}

Rows = Sequence[Sequence[Any]]


@dataclass(frozen=True)
class LogOptions:
    """What the user says of the log. A column is a name or, counting from 1, a number."""

    query_column: str | None = None
    page_column: str | None = None
    count_column: str | None = None
    page: str | None = None  # of every row
    where: tuple[tuple[str, str], ...] = ()  # column and value


class Layout(NamedTuple):
    """Places among a table's columns."""

    query: int
    page: int | None
    count_at: int | None
    where: tuple[tuple[int, str], ...]


def named_layout(names: Sequence[str], options: LogOptions, rows: Rows = ()) -> Layout | None:
    """By the header, if `names` is one."""
    spelled = [_spelled(name) for name in names]
    wanted = options.query_column
    query = _place(wanted, names) if wanted and not wanted.isdigit() else _first(spelled, _QUERY_NAMES)
    return None if query is None else complete(names, options, query, rows)


def guessed_layout(names: Sequence[str], rows: Rows, options: LogOptions) -> Layout | None:
    """By the look of the cells, for a table whose columns have no names: URLs, codes, and one column of words."""
    columns = [[str(row[place] or "").strip() for row in rows] for place in range(len(names))]
    nameless = [place for place, name in enumerate(names) if re.fullmatch(r"(?:keys\.)?\d+", name)]
    pages = [place for place in nameless if _mostly(_URL, columns[place])]
    rest = [place for place in nameless if place not in pages and not _mostly(_CODE, columns[place])]
    if len(rest) > 1 or "keys.1" in names:
        rest = [place for place in rest if not all(map(_COUNTRY.fullmatch, columns[place]))]
    if len(rest) != 1 or len(pages) > 1:
        return None
    return complete(names, options, rest[0], page=pages[0] if pages else None)


def console_layout(names: Sequence[str], rows: Rows, options: LogOptions) -> Layout | None:
    """By the shape of Search Console's export, whose header follows its user's language."""
    firsts = [str(row[0]) for row in rows]
    if not console_count(names, rows) or any(_mostly(other, firsts) for other in (_URL, _CODE, _CAPITALISED)):
        return None
    return complete(names, options, 0, rows)


def console_count(names: Sequence[str], rows: Rows) -> int | None:
    """Where the impressions are, if the table is one of Search Console's."""
    ctr = _CONSOLE_EXPORTS.get(len(names))
    return (ctr + 1) // 2 if ctr and _mostly(_PERCENT, [str(row[ctr]).strip() for row in rows]) else None


def complete(names: Sequence[str], options: LogOptions, query: int, rows: Rows = (), page: int | None = None) -> Layout:
    """The user's word comes first, then what is given here, then the usual names."""
    spelled = [
        "" if _numbers_rows([row[n] for row in rows]) and name.lower() == "id" else _spelled(name)
        for n, name in enumerate(names)
    ]

    def choose(wanted: str | None, given: int | None, usual: Sequence[str]) -> int | None:
        return required(wanted, names) if wanted else _first(spelled, usual) if given is None else given

    return Layout(
        required(options.query_column, names) if options.query_column else query,
        None if options.page else choose(options.page_column, page, _PAGE_NAMES),
        choose(options.count_column, console_count(names, rows), _COUNT_NAMES),
        tuple((required(column, names), value.strip().casefold()) for column, value in options.where),
    )


def _numbers_rows(cells: Sequence[Any]) -> bool:
    numbers = [int(cell) for cell in map(str, cells) if cell.isdecimal() and len(cell) < 20]
    return len(numbers) == len(cells) > 4 and numbers == list(range(numbers[0], numbers[0] + len(cells)))


def required(wanted: str, names: Sequence[str]) -> int:
    if (place := _place(wanted, names)) is None:
        raise InputError(f"There is no column {wanted!r}.")
    return place


def holds_data(cells: Sequence[str]) -> bool:
    """A header holds no URL, path or count."""
    return any(_URL.fullmatch(cell) or cell.startswith("/") or cell.isdecimal() for cell in map(str.strip, cells))


def _place(wanted: str, names: Sequence[str]) -> int | None:
    for spell in (str.strip, _spelled):
        if spell(wanted) and spell(wanted) in (spelled := list(map(spell, names))):
            return spelled.index(spell(wanted))
    return int(wanted) - 1 if wanted.isdecimal() and 1 <= int(wanted) <= len(names) else None


def _first(spelled: Sequence[str], patterns: Sequence[str]) -> int | None:
    return next((n for pattern in patterns for n, name in enumerate(spelled) if re.fullmatch(pattern, name)), None)


def _mostly(pattern: re.Pattern[str], cells: Sequence[str]) -> bool:
    return 2 * sum(bool(pattern.fullmatch(cell)) for cell in cells) > len(cells)


def _spelled(name: str) -> str:
    """ "PopularityScore", "popularity_score" and " Popularity Score" are one name."""
    return " ".join(re.findall(r"[a-z0-9]+", re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", anyascii(name[:200])).lower()))
