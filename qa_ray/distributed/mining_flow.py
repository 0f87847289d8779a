"""Mining as a Ray Data pipeline: read and join -> (retrieve) -> shuffle by part -> mine and write.

The log passes between workers as tables of summed rows. Counts of what was dropped travel in the same
tables, as rows of no part, so that a task which Ray runs again counts nothing twice.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, cast

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import ray
from ray import ObjectRef

from qa_ray.backends.models import Models, ModelSettings
from qa_ray.distributed.pools import on_actors
from qa_ray.formats.articles import Record
from qa_ray.formats.digest_folder import DigestFolder
from qa_ray.formats.query_logs import Log
from qa_ray.mining.catalog import Catalog
from qa_ray.mining.joining import UNPLACED, Joined, join
from qa_ray.mining.matching import Matcher, Profile, profile
from qa_ray.mining.miner import Miner, admitted
from qa_ray.mining.report import KEPT, NO_FIT, Stage, Tally, from_counts, to_counts
from qa_ray.mining.settings import MiningSettings
from qa_ray.records import Query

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
    models: ModelSettings,
    settings: MiningSettings,
    folder: DigestFolder,
    attention: bool,
) -> Iterator[tuple[int | None, Tally]]:
    """Write the parts in `todo`, giving each one's counts as it ends. Those of the log come under no part."""
    retrieves = not all(log.names_pages for log in logs)
    articles = {n: ray.put(part) for n, part in enumerate(catalog.parts()) if retrieves or n in todo}
    pages, size = ray.put(catalog.pages), catalog.part_size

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
        rows = on_actors(pieces, _Retriever, models, [_matcher(articles, models, settings)], size).materialize()
    by_part = rows.repartition(min(len(todo) + 1, _MOST_PARTITIONS), keys=["part"])
    mined = on_actors(by_part, _PartMiner, models, settings, {n: articles[n] for n in todo}, folder, attention)
    for batch in mined.iter_batches(batch_size=None, batch_format="pyarrow", prefetch_batches=0):
        for result in cast(pa.Table, batch).to_pylist():
            yield None if result["part"] == _COUNTS else result["part"], from_counts(json.loads(result["counts"]))


def _table(rows: Iterable[Joined], tally: Tally, part_size: int) -> pa.Table:
    columns = [*zip(*rows, Joined(_COUNTS, json.dumps(to_counts(tally)), 0, 0), strict=True)]
    articles = np.array(columns[0])
    return pa.table([*columns, np.where(articles < 0, articles, articles // part_size)], schema=_ROWS)


def _rows(table: pa.Table) -> Iterator[Joined]:
    for batch in table.to_batches(max_chunksize=65_536):
        yield from map(Joined, *(batch[name].to_pylist() for name in Joined._fields))


class _Worker:
    """Models load at first use: Ray reports a call's failure, but restarts an actor that fails to start."""

    def __init__(self, models: ModelSettings) -> None:
        self._model_settings = models

    @cached_property
    def _models(self) -> Models:
        return Models(self._model_settings)


def _matcher(
    articles: dict[int, "ObjectRef[Any]"], models: ModelSettings, settings: MiningSettings
) -> "ObjectRef[Any]":
    parts = ray.data.range(len(articles), override_num_blocks=len(articles))
    profiled = on_actors(parts, _Profiler, models, settings, articles).iter_rows()
    profiles = [
        Profile(
            row["article"],
            np.frombuffer(row["vectors"], np.float32).reshape(row["count"], -1),
            np.array(row["stems"], np.uint32),
        )
        for row in profiled
    ]
    return ray.put(Matcher(profiles) if profiles else None)


class _Profiler(_Worker):
    def __init__(self, models: ModelSettings, settings: MiningSettings, articles: dict[int, "ObjectRef[Any]"]) -> None:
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


class _Retriever(_Worker):
    def __init__(self, models: ModelSettings, matcher: list["ObjectRef[Any]"], part_size: int) -> None:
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


class _PartMiner(_Worker):
    def __init__(
        self,
        models: ModelSettings,
        settings: MiningSettings,
        articles: dict[int, "ObjectRef[Any]"],
        folder: DigestFolder,
        attention: bool,
    ) -> None:
        super().__init__(models)
        self._settings, self._articles, self._folder, self._attention = settings, articles, folder, attention

    def __call__(self, table: pa.Table) -> Iterator[pa.Table]:
        for part in sorted(table["part"].unique().to_pylist()) if len(table) else ():
            rows = _rows(table.filter(pc.field("part") == part))
            if part == _COUNTS:
                tally = sum((from_counts(json.loads(row.query)) for row in rows), Tally())
            elif part in self._articles:
                tally = self._mine(part, ray.get(self._articles[part]), rows)
            else:
                continue  # an earlier run wrote it
            yield pa.table({"part": [part], "counts": [json.dumps(to_counts(tally))]})

    def _mine(self, part: int, articles: dict[int, Record], rows: Iterable[Joined]) -> Tally:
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
        self._folder.commit(part, [digest for digest in digests if digest], to_counts(tally))
        return tally
