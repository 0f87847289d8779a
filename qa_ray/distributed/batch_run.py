"""The work of `batch`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from qa_ray.distributed.folder_run import Work
from qa_ray.formats.catalog import Catalog
from qa_ray.formats.digest_folder import FolderFormat, Part
from qa_ray.records import Digest, Record
from qa_ray.summarize.intake import admit
from qa_ray.summarize.pipeline import TASKS, Pipeline
from qa_ray.tally import Tally

if TYPE_CHECKING:
    from qa_ray.distributed.pools import Pool

_WITH_PAIRS, _WITHOUT_PAIRS = ("digests", "with pairs"), ("digests", "without pairs")
_UNUSABLE, _BROKEN = ("failures", "unusable"), ("failures", "broken")
_PAIRS = "pairs", "written"


@dataclass(frozen=True)
class Summarizing(Work):
    pairs: int
    attention: bool

    tasks = TASKS
    broken = _BROKEN

    def identity(self) -> dict[str, str]:
        return {"settings": f"pairs {self.pairs}, attention {self.attention}"}

    def make(self, catalog: Catalog, todo: set[int], pool: Pool, kind: FolderFormat) -> Iterator[Part]:
        from qa_ray.distributed.batch_flow import summarize_parts

        return summarize_parts(catalog, todo, pool, self, kind)

    def summarize(self, pipeline: Pipeline, records: Sequence[Record]) -> tuple[list[Digest], Tally]:
        admitted = [admit(record, self.pairs, self.attention) for record in records]
        digests, tally = list(pipeline.complete(admitted)), Tally()
        for given, digest in zip(admitted, digests, strict=True):
            if digest.error is None:
                tally[_WITH_PAIRS if digest.pairs else _WITHOUT_PAIRS] += 1
                tally[_PAIRS] += len(digest.pairs)
            else:
                tally[_BROKEN if given.error is None else _UNUSABLE] += 1
        return digests, tally

    def report(self, tally: Tally) -> dict[str, Any]:
        digests, failures = tally[_WITH_PAIRS] + tally[_WITHOUT_PAIRS], tally[_UNUSABLE] + tally[_BROKEN]
        return {
            "articles": digests + failures,
            "digests": digests,
            "without_pairs": tally[_WITHOUT_PAIRS],
            "pairs": tally[_PAIRS],
            "failures": failures,
        }
