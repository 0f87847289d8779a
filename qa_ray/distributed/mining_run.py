"""One run of `mine`: checking what it is given, finishing what is left to do, and reporting."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from qa_ray.backends.models import Models, ModelSettings
from qa_ray.distributed.cluster import ray_cluster
from qa_ray.files import file_hash
from qa_ray.formats.digest_folder import DigestFolder
from qa_ray.formats.log_files import open_logs, passed_over
from qa_ray.formats.log_layouts import LogOptions
from qa_ray.formats.query_logs import Log
from qa_ray.mining import report
from qa_ray.mining.catalog import Catalog
from qa_ray.mining.miner import TASKS
from qa_ray.mining.neighbours import load_faiss
from qa_ray.mining.settings import MiningSettings

_LOGS_SHOWN = 5


@dataclass(frozen=True)
class MiningRun:
    articles: Path
    queries: Path  # absolute, like the paths in `folder` and `models`, since workers open it
    log_options: LogOptions
    folder: DigestFolder
    models: ModelSettings
    settings: MiningSettings
    attention: bool = False

    def __call__(
        self, address: str | None, say: Callable[[str], None], progress: Callable[[int, int], None]
    ) -> dict[str, Any]:
        """The report. `progress` is told how many parts are written, and of how many."""
        load_faiss()
        models, logs = Models(self.models), open_logs(self.queries, self.log_options)
        for log in logs[:_LOGS_SHOWN]:
            say(log.describe())
        if len(logs) > _LOGS_SHOWN:
            say(f"And {len(logs) - _LOGS_SHOWN:,} more files.")
        if unread := passed_over(self.queries, logs):
            say(f"Files not taken for logs: {len(unread):,} ({', '.join(map(str, unread[:_LOGS_SHOWN]))}).")
        catalog = Catalog(self.articles)
        self.folder.claim(self._identity(catalog, logs, models))
        done = {part: tally for part in range(catalog.part_count) if (tally := self._finished(part))}
        todo = set(range(catalog.part_count)) - done.keys()
        if not todo and (finished := self.folder.note("report")):
            say(f"{self.folder.path} is complete already.")
            return dict(finished)
        self.folder.write_note("report", None)  # that of an earlier run with failures no longer holds
        if done:
            say(f"Going on from an earlier run: {len(todo):,} of {catalog.part_count:,} parts are left.")
        tally = sum(done.values(), report.Tally())

        if address is None:
            models.prepare(TASKS)  # here, where its progress shows
        with ray_cluster(address, quiet=True):
            from qa_ray.distributed.mining_flow import mine_parts
            from qa_ray.distributed.pools import quiet_ray, require_shared

            if address is not None:
                paths = self.queries, self.folder.records, self.models.models, self.models.vectors
                require_shared([path for path in paths if path])
            with quiet_ray():
                progress(written := len(done), catalog.part_count)
                for part, counts in mine_parts(
                    logs, catalog, todo, self.models, self.settings, self.folder, self.attention
                ):
                    tally += counts
                    progress(written := written + (part is not None), catalog.part_count)
        self.folder.write_note("report", summary := report.summary(tally))
        return summary

    def _finished(self, part: int) -> report.Tally | None:
        tally = report.from_counts(self.folder.counts(part) or ())
        return None if tally[report.Stage.DIGESTS, report.BROKEN] else tally

    def _identity(self, catalog: Catalog, logs: list[Log], models: Models) -> dict[str, str]:
        return {
            "articles": catalog.fingerprint,
            "queries": " ".join(map(file_hash, dict.fromkeys(log.source.path for log in logs))),
            "models": " ".join([version("qa-ray"), *models.identity(TASKS)]),
            "settings": f"{self.settings.model_dump_json()} {self.log_options} {self.attention}",
        }
