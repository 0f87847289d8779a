"""What `batch` and `mine` share: filling a folder with digests, and finishing what an earlier run left."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from qa_ray.backends.models import Models, ModelSettings
from qa_ray.distributed.cluster import ray_cluster, refuse_job_scratch
from qa_ray.errors import WorkerError
from qa_ray.formats.catalog import Catalog
from qa_ray.formats.digest_folder import DigestFolder, FolderFormat, Part
from qa_ray.formats.reading import DEFAULT_READING, ReadOptions
from qa_ray.protocols import Task
from qa_ray.storage import Location
from qa_ray.tally import Tally

if TYPE_CHECKING:
    from qa_ray.distributed.pools import Pool


class Work(ABC):
    """What a command makes of the articles."""

    tasks: ClassVar[Sequence[Task]]
    broken: ClassVar[tuple[str, str]]  # a part that counts any of these is tried again by the next run

    @abstractmethod
    def identity(self) -> dict[str, str]:
        """All that decides the digests, but for the articles and models."""

    def read_by_workers(self) -> list[Path]:
        return []

    @abstractmethod
    def make(self, catalog: Catalog, todo: set[int], pool: Pool, kind: FolderFormat) -> Iterator[Part]: ...

    @abstractmethod
    def report(self, tally: Tally) -> dict[str, Any]: ...


@dataclass(frozen=True)
class FolderRun:
    articles: Sequence[str]
    output: Location
    kind: FolderFormat
    models: ModelSettings
    workers: int | None
    address: str | None
    say: Callable[[str], None]
    reading: ReadOptions = DEFAULT_READING

    def __call__(self, work: Work, progress: Callable[[int, int], None]) -> dict[str, Any]:
        """The report. `progress` is told how many articles are done, and of how many."""
        refuse_job_scratch(self.output.local)
        models, catalog = Models(self.models), Catalog(self.articles, self.reading)
        makers = " ".join([version("qa-ray"), *models.identity(work.tasks)])
        identity = {"articles": catalog.fingerprint, "models": makers} | work.identity()
        folder = DigestFolder(self.output, self.kind, identity)
        done = {part: tally for part, tally in folder.finished().items() if not tally[work.broken]}
        todo = set(range(catalog.part_count)) - done.keys()
        if not todo and (finished := folder.note("report")):
            self.say(f"{self.output} is complete already.")
            return dict(finished)
        folder.write_note("report", None)  # that of an earlier run with failures no longer holds
        tally, articles = sum(done.values(), Tally()), sum(map(catalog.size_of, done))
        if done:
            self.say(f"Going on from an earlier run: {articles:,} of {len(catalog):,} articles are done.")

        if self.address is None:
            models.prepare(work.tasks)  # here, where its progress shows
        with ray_cluster(self.address, quiet=True):
            from qa_ray.distributed.pools import Pool
            from qa_ray.distributed.quiet import quiet_ray

            with quiet_ray():
                pool = Pool(self.models, self.workers, self.address is not None, work.read_by_workers(), self.say)
                progress(articles, len(catalog))
                for part in work.make(catalog, todo, pool, self.kind):
                    tally += part.tally
                    if part.number is not None:
                        folder.commit(part)
                        progress(articles := articles + catalog.size_of(part.number), len(catalog))
        if articles != len(catalog):
            raise WorkerError(f"{WorkerError.OPENING} some articles were not done. The same command finishes them.")
        folder.write_note("report", report := work.report(tally))
        return report
