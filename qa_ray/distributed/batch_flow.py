"""The steps on Ray Data: each actor takes a part of the articles through all of them."""

import pickle
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import Any

import pyarrow as pa
import ray

from qa_ray.distributed.batch_run import Summarizing
from qa_ray.distributed.pools import Pool, Worker, as_row, parts_of
from qa_ray.distributed.sent_models import SentModels
from qa_ray.formats.catalog import Catalog
from qa_ray.formats.digest_folder import FolderFormat, Part
from qa_ray.summarize.pipeline import Pipeline

# An archive enters the object store a wave at a time. Actors idle at a wave's end, so each gets many parts of it.
_PARTS_AN_ACTOR = 32
_SMALLEST_WAVE = 256


def summarize_parts(
    catalog: Catalog, todo: set[int], pool: Pool, work: Summarizing, kind: FolderFormat
) -> Iterator[Part]:
    blocks: Iterator[Any] = (
        ray.put(pa.table({"part": [number], "articles": [pickle.dumps(list(articles.values()))]}))
        for number, articles in enumerate(catalog.parts())
        if number in todo
    )
    while wave := list(islice(blocks, max(_SMALLEST_WAVE, _PARTS_AN_ACTOR * pool.plan(len(todo)).actors))):
        yield from parts_of(pool.map(ray.data.from_arrow_refs(wave), _Summarizer, work, kind))


class _Summarizer(Worker):
    def __init__(self, models: SentModels, work: Summarizing, kind: FolderFormat) -> None:
        super().__init__(models)
        self._work, self._kind = work, kind

    @cached_property
    def _pipeline(self) -> Pipeline:
        return Pipeline(self._models)

    def __call__(self, block: pa.Table) -> Iterator[pa.Table]:
        for row in block.to_pylist():
            digests, tally = self._work.summarize(self._pipeline, pickle.loads(row["articles"]))
            yield as_row(Part.of(row["part"], digests, tally, self._kind))
