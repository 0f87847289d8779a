"""How far each trial of a sweep has come. It is kept as JSON, so that any release can resume it."""

import math
import shutil
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from qa_ray.backends.bundle import MANIFEST, Bundle
from qa_ray.errors import InputError, ModelError, WorkerError
from qa_ray.files import staged
from qa_ray.training.places import checkpoint_of, logs_of


class Trial(BaseModel):
    number: int
    settings: dict[str, Any]
    status: Literal["finished", "stopped", "failed", "waiting"] = "waiting"
    curve: dict[int, float] = {}  # the best validation loss so far, by the percentage of its steps taken
    error: str | None = None

    @property
    def loss(self) -> float:
        return min(self.curve.values(), default=math.inf)

    @property
    def lost_a_worker(self) -> bool:
        """Through no fault of its settings, perhaps, so it is worth another try."""
        return (self.error or "").startswith(WorkerError.OPENING)


class Sweep(BaseModel):
    format_version: Literal[1] = 1
    output: Path
    identity: str  # differs between sweeps of different settings or data
    trials: list[Trial]

    def resumed(self) -> Sweep:
        """This sweep, as far as an earlier run took it."""
        if not self._file.exists():
            return self
        try:
            earlier = Sweep.model_validate_json(self._file.read_bytes())
        except ValidationError as error:
            raise InputError(f"{self._file} is damaged. Delete its folder, or choose another output.") from error
        if earlier.identity != self.identity:
            raise InputError(
                f"{self._file.parent} is from a sweep with other settings or data. Delete it, or choose another output."
            )
        for trial in (trial for trial in earlier.trials if trial.lost_a_worker):
            trial.status, trial.error = "waiting", None
        return earlier.model_copy(update={"output": self.output})

    def save(self) -> None:
        with staged(self._file) as draft:
            draft.write_text(self.model_dump_json(indent=2), encoding="utf-8")

    def end(self, trial: Trial, error: str | None) -> None:
        if (self.bundle_of(trial) / MANIFEST).exists():
            trial.status = "finished"
            trial.curve[100] = Bundle.open(self.bundle_of(trial)).manifest.metrics["validation_loss"]
        else:
            trial.status, trial.error = "failed" if error else "stopped", error
        self.save()

    def bundle_of(self, trial: Trial) -> Path:
        return logs_of(self.output) / f"trial-{trial.number}"

    def ranked(self) -> list[Trial]:
        return sorted(self.trials, key=lambda trial: (trial.status != "finished", trial.status == "failed", trial.loss))

    def conclude(self) -> Bundle:
        """The best trial's bundle goes to `output`. Of the others, only the curves stay."""
        best, kept = self.ranked()[0], None
        if best.status == "finished":
            found = Bundle.open(self.bundle_of(best))
            kept = Bundle.write(self.output, found.manifest, found.weights())
        elif lost := next((trial for trial in self.trials if trial.lost_a_worker), None):
            raise ModelError(f"No trial finished. {lost.error}")  # and all is kept for another try
        self._file.unlink(missing_ok=True)
        for folder in map(self.bundle_of, self.trials):
            shutil.rmtree(folder, ignore_errors=True)
            checkpoint_of(folder).unlink(missing_ok=True)
        if kept is None:
            raise ModelError(f"No trial finished. {self.ranked()[-1].error}")
        return kept

    @property
    def _file(self) -> Path:
        return logs_of(self.output) / "sweep.json"
