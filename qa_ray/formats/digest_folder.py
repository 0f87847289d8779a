"""A folder of digests that is filled one numbered part at a time, and that a second run can finish.

A part appears whole or not at all, under a name that depends only on its articles. Doing it twice therefore
doubles nothing, and its receipt, written last, says that it need not be done again.
"""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from qa_ray.errors import InputError
from qa_ray.formats.parquet import as_parquet
from qa_ray.formats.writers.json_text import as_json_lines
from qa_ray.records import Digest
from qa_ray.storage import Location
from qa_ray.tally import Tally, from_counts, to_counts

FolderFormat = Literal["parquet", "jsonl"]

_RECEIPT = re.compile(r"part-(\d+)\.json")
_ABANDONED = re.compile(r"\.part-.*\.partial-")


@dataclass(frozen=True)
class Part:
    number: int | None  # None for counts that belong to no part
    tally: Tally
    content: bytes | None = None  # of its file, if it needs one

    @classmethod
    def of(cls, number: int, digests: Sequence[Digest], tally: Tally, kind: FolderFormat) -> Part:
        if not digests and number:  # the first is always written, so that even an empty result can be opened
            return cls(number, tally)
        content = as_parquet(digests) if kind == "parquet" else "".join(as_json_lines(digests)).encode()
        return cls(number, tally, content)


class DigestFolder:
    def __init__(self, location: Location, kind: FolderFormat, run: dict[str, str]) -> None:
        """Begin the run that `run` describes, or go on with it. Another run's output is never added to."""
        self._location, self._kind, self._run = location, kind, run | {"format": kind}
        self._records = location / ".qa-ray"  # hidden, so that readers of the folder see digests alone
        if location.is_file():
            raise InputError(f"{location} is a file. The output is a folder.")
        names, earlier = location.names(), self.note("run")
        if earlier is None or (earlier != self._run and not self._receipts()):
            if any(not name.startswith(".") for name in names):
                raise InputError(f"{location} holds other files. Choose a new or empty folder for the output.")
            for part in self._receipts():
                (self._records / f"part-{part:05}.json").delete()
            self.write_note("run", self._run)
        self._refuse_another_run()
        for abandoned in filter(_ABANDONED.match, names):
            (location / abandoned).delete()

    def finished(self) -> dict[int, Tally]:
        """The parts that are whole, with their counts."""
        names = self._location.names()
        receipts = {part: self.note(f"part-{part:05}") for part in self._receipts()}
        return {
            part: from_counts(receipt["counts"])
            for part, receipt in receipts.items()
            if receipt and (self._name(part) in names or not receipt["has_file"])
        }

    def commit(self, part: Part) -> None:
        assert part.number is not None
        self._refuse_another_run()  # one that began on this folder while it was still empty
        file = self._location / self._name(part.number)
        if part.content is None:
            file.delete()  # an earlier attempt's errors
        else:
            file.write(part.content)
        receipt = {"has_file": part.content is not None, "counts": to_counts(part.tally)}
        self.write_note(f"part-{part.number:05}", receipt)

    def write_note(self, name: str, values: Any) -> None:
        (self._records / f"{name}.json").write(json.dumps(values, indent=1).encode() + b"\n")

    def note(self, name: str) -> Any:
        try:
            with (self._records / f"{name}.json").open() as file:
                return json.load(file)
        except FileNotFoundError, ValueError:
            return None

    def _refuse_another_run(self) -> None:
        earlier = self.note("run") or {}
        if changed := [name for name, value in self._run.items() if earlier.get(name) != value]:
            raise InputError(
                f"{self._location} is from a run with other {' and '.join(changed)}. "
                "Delete it, or choose another output."
            )

    def _receipts(self) -> list[int]:
        return [int(found[1]) for found in map(_RECEIPT.fullmatch, self._records.names()) if found]

    def _name(self, part: int) -> str:
        return f"part-{part:05}.{self._kind}"
