"""Step 1: a log's rows are summed, screened and given to their articles, a block at a time."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from qa_ray.formats.query_logs import LogRow, Skipped
from qa_ray.mining.pages import Pages
from qa_ray.mining.queries import normalized
from qa_ray.mining.report import KEPT, NO_SUCH_PAGE, PLACES, Stage
from qa_ray.mining.settings import MiningSettings
from qa_ray.privacy import is_personal
from qa_ray.tally import Tally

UNPLACED = -1  # in place of an article's number, where the log names no page
_BLOCK_ROWS = 250_000
_LONGEST_QUERY = 300  # characters
_PLACES = 5


class Joined(NamedTuple):
    article: int
    query: str
    demand: int
    rows: int


def join(
    rows: Iterable[LogRow | Skipped], pages: Pages, settings: MiningSettings
) -> Iterator[tuple[list[Joined], Tally]]:
    """A query may come out more than once. Only the last sum is whole, so no threshold applies here."""
    find, remaining, places = lru_cache(maxsize=_BLOCK_ROWS)(pages.find), iter(rows), _PLACES
    while block := Counter(islice(remaining, _BLOCK_ROWS)):
        sums: dict[tuple[int, str], tuple[int, int]] = {}
        read, screened, lost = Counter[str](), Counter[str](), 0
        tally = Tally()
        for row, times in block.items():
            if isinstance(row, Skipped):
                read[row.reason] += times
                if row.place and (places := places - 1) >= 0:
                    tally[PLACES, row.place] = 1
                continue
            query = normalized(row.query[: _LONGEST_QUERY + 1])
            fate = _screen(row.query, query, settings)
            screened[fate] += times
            if fate != KEPT:
                continue
            if (article := UNPLACED if row.page is None else find(row.page)) is None:
                lost += times
            else:
                demand, count = sums.get((article, query), (0, 0))
                sums[article, query] = demand + row.demand * times, count + times
        tally.update({(Stage.READ, why): times for why, times in {**read, KEPT: screened.total()}.items()})
        tally.update({(Stage.SCREEN, why): times for why, times in screened.items()})
        tally[Stage.JOIN, NO_SUCH_PAGE] = lost
        yield [Joined(*key, *values) for key, values in sums.items()], tally


def _screen(typed: str, query: str, settings: MiningSettings) -> str:
    if len(typed) > _LONGEST_QUERY:
        return f"over {_LONGEST_QUERY} characters"
    if not settings.keep_personal_data and is_personal(query):
        return "may hold personal data"
    return KEPT if any(map(str.isalnum, query)) else "have no words"
