"""CSV with a row for each pair, in which no cell can run as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from typing import Any

from qa_ray.formats.writers.display import one_line
from qa_ray.records import Digest

_PAIR_COLUMNS = ("rank", "question", "label", "answer", "start", "end", "snippet", "score")
_COLUMNS = ("id", "url", "title", "headline", *_PAIR_COLUMNS, "notes", "error")
# A spreadsheet that expects semicolons starts a new cell at each, whatever the quotes say.
_BEFORE_FORMULA = re.compile(r'(?:^|(?<=;))(?=[" ]*[=+\-@＝＋－＠])')


def as_csv(digests: Iterable[Digest]) -> Iterator[str]:
    yield _line(_COLUMNS)
    for digest in digests:
        article = digest.to_dict() | {"notes": " ".join(digest.notes)}
        rows = [article | pair.to_dict() | {"rank": rank} for rank, pair in enumerate(digest.pairs, 1)]
        yield "".join(_line(map(row.get, _COLUMNS)) for row in rows or [article])


def _line(cells: Iterable[Any]) -> str:
    defused = (_BEFORE_FORMULA.sub("'", one_line(cell)) if isinstance(cell, str) else cell for cell in cells)
    csv.writer(line := io.StringIO()).writerow(defused)
    return line.getvalue()
