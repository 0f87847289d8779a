"""Mining as a Ray Data pipeline: read and join -> (retrieve) -> shuffle by part -> mine.

The log passes between workers as tables of summed rows. Counts of what was dropped travel in the same
tables, as rows of no part, so that a task which Ray runs again counts nothing twice.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import ray
from ray import ObjectRef

from qa_ray.distributed.pools import Pool, Worker, as_row, parts_of
from qa_ray.distributed.sent_models import SentModels
from qa_ray.formats.catalog import Catalog
from qa_ray.formats.digest_folder import FolderFormat, Part
from qa_ray.formats.query_logs import Log
from qa_ray.mining.joining import UNPLACED, Joined, join
from qa_ray.mining.matching import Matcher, Profile, profile
from qa_ray.mining.miner import Miner, admitted
from qa_ray.mining.pages import Pages
from qa_ray.mining.report import KEPT, NO_FIT, Stage
from qa_ray.mining.settings import MiningSettings
from qa_ray.records import Query, Record
from qa_ray.tally import Tally, from_counts, to_counts

_ROWS = pa.schema(
    {"article": pa.int64(), "query": pa.string(), "demand": pa.int64(), "rows": pa.int64(), "part": pa.int64()}
)
_COUNTS = -2  # in place of an article's or a part's number; `query` then holds the counts
_MATCHED_AT_ONCE = 2000  # queries
_MOST_PARTITIONS = 1000


def mine_parts(
    logs: Sequence[Log],
    catalog: Catalog,
    todo: set[int],
    pool: Pool,
    settings: MiningSettings,
    kind: FolderFormat,
    attention: bool,
) -> Iterator[Part]:
    """The parts in `todo`, each as it ends, and the log's counts."""
    retrieves = not all(log.names_pages for log in logs)
    articles = {n: ray.put(part) for n, part in enumerate(catalog.parts()) if retrieves or n in todo}
    pages, size = ray.put(_pages(catalog)), catalog.part_size

    def read(batch: dict[str, Any]) -> Iterator[pa.Table]:
        for number in batch["id"]:
            if number == len(logs):  # so that a part is written even if no query reaches it
                yield _table([Joined(part * size, "", 0, 0) for part in sorted(todo)], Tally(), size)
            else:
                for rows, tally in join(logs[number].rows(), ray.get(pages), settings):
                    yield _table(rows, tally, size)

    rows = ray.data.range(len(logs) + 1, override_num_blocks=len(logs) + 1).map_batches(read, batch_size=None)
    if retrieves:
        pieces = rows.repartition(target_num_rows_per_block=_MATCHED_AT_ONCE)
        rows = pool.map(pieces, _Retriever, [_matcher(articles, pool, settings)], size).materialize()
    by_part = rows.repartition(min(len(todo) + 1, _MOST_PARTITIONS), keys=["part"])
    yield from parts_of(pool.map(by_part, _PartMiner, settings, {n: articles[n] for n in todo}, kind, attention))


def _pages(catalog: Catalog) -> Pages:
    return Pages(
        (number, record.id, record.url if isinstance(record.url, str) else None)
        for number, record in enumerate(catalog)
    )


def _table(rows: Iterable[Joined], tally: Tally, part_size: int) -> pa.Table:
    columns = [*zip(*rows, Joined(_COUNTS, json.dumps(to_counts(tally)), 0, 0), strict=True)]
    articles = np.array(columns[0])
    return pa.table([*columns, np.where(articles < 0, articles, articles // part_size)], schema=_ROWS)


def _rows(table: pa.Table) -> Iterator[Joined]:
    for batch in table.to_batches(max_chunksize=65_536):
        yield from map(Joined, *(batch[name].to_pylist() for name in Joined._fields), strict=True)


def _matcher(articles: dict[int, ObjectRef[Any]], pool: Pool, settings: MiningSettings) -> ObjectRef[Any]:
    parts = ray.data.range(len(articles), override_num_blocks=len(articles))
    profiled = pool.map(parts, _Profiler, settings, articles).iter_rows()
    profiles = [
        Profile(
            row["article"],
            np.frombuffer(row["vectors"], np.float32).reshape(row["count"], -1),
            np.array(row["stems"], np.uint32),
        )
        for row in profiled
    ]
    return ray.put(Matcher(profiles) if profiles else None)


class _Profiler(Worker):
    def __init__(self, models: SentModels, settings: MiningSettings, articles: dict[int, ObjectRef[Any]]) -> None:
        super().__init__(models)
        self._settings, self._articles = settings, articles

    def __call__(self, parts: pa.Table) -> Iterator[pa.Table]:
        for part in parts["id"].to_pylist():
            digests = (
                (number, admitted(record, self._settings)[0])
                for number, record in ray.get(self._articles[part]).items()
            )
            found = [
                profile(number, digest, self._models.embedder()) for number, digest in digests if digest.pairs_wanted
            ]
            rows = [
                {"article": n, "vectors": v.tobytes(), "count": len(v), "stems": stems.tolist()}
                for n, v, stems in found
            ]
            if rows:
                yield pa.Table.from_pylist(rows)


class _Retriever(Worker):
    def __init__(self, models: SentModels, matcher: list[ObjectRef[Any]], part_size: int) -> None:
        super().__init__(models)
        self._matcher: Matcher | None = ray.get(matcher[0])
        self._part_size = part_size

    def __call__(self, table: pa.Table) -> pa.Table:
        rows = list(_rows(table))
        placed, loose = [r for r in rows if r.article != UNPLACED], [r for r in rows if r.article == UNPLACED]
        if self._matcher and loose:
            found = self._matcher.match([row.query for row in loose], self._models.embedder())
            placed += [
                row._replace(article=article, rows=0 if rank else row.rows)  # so that the report counts a row once
                for row, articles in zip(loose, found, strict=True)
                for rank, article in enumerate(articles)
            ]
        lost = sum(row.rows for row in rows) - sum(row.rows for row in placed)
        return _table(placed, Tally({(Stage.JOIN, NO_FIT): lost}), self._part_size)


class _PartMiner(Worker):
    def __init__(
        self,
        models: SentModels,
        settings: MiningSettings,
        articles: dict[int, ObjectRef[Any]],
        kind: FolderFormat,
        attention: bool,
    ) -> None:
        super().__init__(models)
        self._settings, self._articles, self._kind, self._attention = settings, articles, kind, attention

    def __call__(self, table: pa.Table) -> Iterator[pa.Table]:
        for part in sorted(table["part"].unique().to_pylist()) if len(table) else ():
            rows = _rows(table.filter(pc.field("part") == part))
            if part == _COUNTS:
                yield as_row(Part(None, sum((from_counts(json.loads(row.query)) for row in rows), Tally())))
            elif part in self._articles:  # or an earlier run wrote it
                yield as_row(self._mine(part, ray.get(self._articles[part]), rows))

    def _mine(self, part: int, articles: dict[int, Record], rows: Iterable[Joined]) -> Part:
        tally, demand = Tally(), defaultdict[int, Counter[str]](Counter)
        for row in rows:
            if row.query:
                demand[row.article][row.query] += row.demand
                tally[Stage.JOIN, KEPT] += row.rows
        miner = Miner(self._models, self._settings, self._attention)
        digests = [
            miner.mine(record, [Query(*summed) for summed in demand[number].items()], tally)
            for number, record in articles.items()
        ]
        return Part.of(part, [digest for digest in digests if digest], tally, self._kind)
