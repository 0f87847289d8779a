"""A run's state, in one safetensors file."""

import json
import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save_file
from torch import Tensor

from qa_ray.errors import InputError
from qa_ray.files import staged
from qa_ray.nn.network import Network
from qa_ray.training.course import Course

FORMAT_VERSION = 1
_MAY_CHANGE = ("adapter_strength", "patience", "bf16")  # none alters which steps are taken


@dataclass
class TrainingState:
    course: Course
    network: Network
    optimizer: torch.optim.Optimizer
    step: int = 0
    best_metrics: dict[str, float] = field(default_factory=lambda: {"validation_loss": math.inf})
    best_weights: dict[str, Tensor] = field(default_factory=dict)

    @property
    def steps_since_best(self) -> int:
        return self.step - int(self.best_metrics.get("step", self.step))

    def keep_if_best(self, metrics: dict[str, float]) -> None:
        if metrics["validation_loss"] < self.best_metrics["validation_loss"]:
            self.best_metrics = metrics | {"step": self.step}
            self.best_weights = {name: w.detach().cpu().clone() for name, w in self.network.trained().items()}

    def save(self, path: Path) -> None:
        groups: dict[str, Mapping[str, Tensor]] = {"weights": self.network.trained(), "best": self.best_weights}
        groups |= self.optimizer.state_dict()["state"]
        tensors = {f"{group}/{name}": t.detach() for group, named in groups.items() for name, t in named.items()}
        run = self.course.blueprint.recipe.model_dump_json() + self._materials()
        facts = {"format_version": FORMAT_VERSION, "run": run, "step": self.step, "best": self.best_metrics}
        with staged(path) as draft:
            save_file(tensors, draft, metadata={"qa-ray": json.dumps(facts)})

    def restore(self, path: Path) -> None:
        with safe_open(path, "pt") as stored:
            facts = json.loads(stored.metadata()["qa-ray"])
        if facts["format_version"] != FORMAT_VERSION or not self._continues(facts["run"]):
            raise InputError(f"{path} is from a run with other settings or data. Delete it, or choose another output.")
        groups: dict[str, dict[str, Tensor]] = defaultdict(dict)
        for key, tensor in load_file(path).items():
            group, name = key.split("/")
            groups[group][name] = tensor
        self.step, self.best_metrics, self.best_weights = facts["step"], facts["best"], groups.pop("best")
        self.network.load_trained(groups.pop("weights"))
        moments = {int(index): named for index, named in groups.items()}
        self.optimizer.load_state_dict(self.optimizer.state_dict() | {"state": moments})

    def _materials(self) -> str:
        return f"{self.course.blueprint.origin} {self.course.data_fingerprint} {len(self.course.steps)}"

    def _continues(self, run: str) -> bool:
        """`run` is settings as JSON, then the materials. Only settings that it names can differ."""
        theirs, end = json.JSONDecoder().raw_decode(run)
        ours = self.course.blueprint.recipe.model_dump(mode="json")
        same = all(ours.get(name) == value for name, value in theirs.items() if name not in _MAY_CHANGE)
        return same and run[end:] == self._materials()
