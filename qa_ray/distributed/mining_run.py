"""The work of `mine`."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from qa_ray.distributed.folder_run import Work
from qa_ray.files import file_hash
from qa_ray.formats.catalog import Catalog
from qa_ray.formats.digest_folder import FolderFormat, Part
from qa_ray.formats.log_files import open_logs, passed_over
from qa_ray.formats.log_layouts import LogOptions
from qa_ray.mining import report
from qa_ray.mining.miner import TASKS
from qa_ray.mining.neighbours import load_faiss
from qa_ray.mining.settings import MiningSettings
from qa_ray.tally import Tally

if TYPE_CHECKING:
    from qa_ray.distributed.pools import Pool

_LOGS_SHOWN = 5


class Mining(Work):
    tasks = TASKS
    broken = report.Stage.DIGESTS, report.BROKEN

    def __init__(
        self, queries: Path, options: LogOptions, settings: MiningSettings, attention: bool, say: Callable[[str], None]
    ) -> None:
        load_faiss()
        self._queries, self._options, self._settings, self._attention = queries.absolute(), options, settings, attention
        self._logs = logs = open_logs(self._queries, options)
        for log in logs[:_LOGS_SHOWN]:
            say(log.describe())
        if len(logs) > _LOGS_SHOWN:
            say(f"And {len(logs) - _LOGS_SHOWN:,} more files.")
        if unread := passed_over(self._queries, logs):
            say(f"Files not taken for logs: {len(unread):,} ({', '.join(map(str, unread[:_LOGS_SHOWN]))}).")

    def identity(self) -> dict[str, str]:
        return {
            "queries": " ".join(map(file_hash, dict.fromkeys(log.source.path for log in self._logs))),
            "settings": f"{self._settings.model_dump_json()} {self._options} {self._attention}",
        }

    def read_by_workers(self) -> list[Path]:
        return [self._queries]

    def make(self, catalog: Catalog, todo: set[int], pool: Pool, kind: FolderFormat) -> Iterator[Part]:
        from qa_ray.distributed.mining_flow import mine_parts

        return mine_parts(self._logs, catalog, todo, pool, self._settings, kind, self._attention)

    def report(self, tally: Tally) -> dict[str, Any]:
        return report.summary(tally)
