"""A folder of digests that many workers fill, one numbered part each, and that a second run can finish.

A part appears whole or not at all, under a name that depends only on its articles. Doing it twice therefore
doubles nothing, and its receipt, written last, says that it need not be done again.
"""

import json
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from qa_ray.errors import InputError
from qa_ray.files import staged
from qa_ray.formats.digests import as_json_lines
from qa_ray.formats.parquet import write_parquet
from qa_ray.records import Digest

FolderFormat = Literal["parquet", "jsonl"]


@dataclass(frozen=True)
class DigestFolder:
    path: Path
    format: FolderFormat

    @property
    def records(self) -> Path:
        """Hidden, so that readers of the folder see digests alone."""
        return self.path / ".qa-ray"

    def claim(self, run: dict[str, str]) -> None:
        """Begin the run that `run` describes, or go on with it. Another run's output is never added to."""
        run = run | {"format": self.format}
        if self.path.is_file():
            raise InputError(f"{self.path} is a file. The output is a folder.")
        if (earlier := self.note("run")) is None or (earlier != run and not any(self.records.glob("part-*.json"))):
            if self.path.exists() and any(not entry.name.startswith(".") for entry in self.path.iterdir()):
                raise InputError(f"{self.path} holds other files. Choose a new or empty folder for the output.")
            self.write_note("run", run)
        elif changed := [name for name in run if earlier.get(name) != run[name]]:
            raise InputError(
                f"{self.path} is from a run with other {' and '.join(changed)}. Delete it, or choose another output."
            )
        for abandoned in self.path.glob(".part-*.partial-*"):
            shutil.rmtree(abandoned, ignore_errors=True)

    def commit(self, part: int, digests: Sequence[Digest], counts: Any) -> None:
        has_file = bool(digests) or part == 0  # even an empty result can be opened
        if has_file:
            with staged(self._file(part)) as draft:
                if self.format == "parquet":
                    write_parquet(digests, draft)
                else:
                    draft.write_text("".join(as_json_lines(digests)), encoding="utf-8")
        else:
            self._file(part).unlink(missing_ok=True)  # an earlier attempt's errors
        self.write_note(f"part-{part:05}", {"has_file": has_file, "counts": counts})

    def counts(self, part: int) -> Any:
        """Those that the part was committed with, or None if it is still to do."""
        receipt = self.note(f"part-{part:05}")
        return receipt["counts"] if receipt and (self._file(part).exists() or not receipt["has_file"]) else None

    def write_note(self, name: str, values: Any) -> None:
        with staged(self.records / f"{name}.json") as draft:
            draft.write_text(json.dumps(values, indent=1) + "\n", encoding="utf-8")

    def note(self, name: str) -> Any:
        try:
            return json.loads((self.records / f"{name}.json").read_bytes())
        except (FileNotFoundError, ValueError):
            return None

    def _file(self, part: int) -> Path:
        return self.path / f"part-{part:05}.{self.format}"
