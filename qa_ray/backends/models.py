"""Which model does each task, and loading it."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from qa_ray.backends import cache
from qa_ray.backends.bundle import MANIFEST, Bundle
from qa_ray.backends.proposer import SpanProposer
from qa_ray.backends.reader import SpanReader
from qa_ray.backends.writer import Writer
from qa_ray.errors import InputError, ModelError
from qa_ray.protocols import AttentionMapper, Generator, Reader, Task, WritingTask

PRESETS = Path(__file__).parents[1] / "weights"
BACKENDS: dict[str, Callable[[Path, int], Any]] = {
    "span-proposer": SpanProposer,
    "span-reader": SpanReader,
    "writer": Writer,
}
_MOST_THREADS = 8  # by default, since each has working memory of its own


@dataclass(frozen=True)
class ModelSettings:
    """Settings travel to workers; loaded models do not."""

    preset: str = "default"
    models: Path | None = None  # a bundle, or a folder of bundles, that takes over the tasks it was trained for
    threads: int | None = None

    def __post_init__(self) -> None:
        if self.preset not in (presets := sorted(path.name for path in PRESETS.iterdir() if path.is_dir())):
            raise InputError(f"Unknown preset {self.preset!r}. Choose from: {', '.join(presets)}.")
        if self.threads is not None and self.threads < 1:
            raise InputError("threads must be 1 or more.")


class Models:
    """Each model is prepared and loaded when first asked for, and shared between its tasks."""

    def __init__(self, settings: ModelSettings) -> None:
        self._bundles = _bundles(PRESETS / settings.preset) | (_bundles(settings.models) if settings.models else {})
        self._threads = settings.threads or min(_MOST_THREADS, _cores())
        self._loaded: dict[Path, Any] = {}

    def prepare(self) -> None:
        cache.prepare(self._bundles.values())

    def attention_mapper(self) -> AttentionMapper:
        mapper: AttentionMapper = self._load("attention")
        return mapper

    def reader(self) -> Reader:
        reader: Reader = self._load("answers")
        return reader

    def generator(self, task: WritingTask) -> Generator:
        generator: Generator = self._load(task)
        return generator

    def _load(self, task: Task) -> Any:
        bundle = self._bundles[task]
        if (folder := cache.prepared_folder(bundle)) not in self._loaded:
            cache.prepare([bundle])
            try:
                self._loaded[folder] = BACKENDS[bundle.manifest.network](folder, self._threads)
            except Exception as error:  # tokenizers raises plain Exception
                raise ModelError(f"Could not load {folder} ({error}). Delete it to have it made again.") from error
        return self._loaded[folder]


def _bundles(folder: Path) -> dict[Task, Bundle]:
    manifests = list(folder.glob(MANIFEST)) or sorted(folder.glob(f"*/{MANIFEST}"))
    if not manifests:
        raise InputError(f"{folder} is not a bundle or a folder of bundles: no {MANIFEST} found.")
    found: dict[Task, Bundle] = {}
    for bundle in (Bundle.open(manifest.parent) for manifest in manifests):
        if bundle.manifest.network not in BACKENDS:
            raise ModelError(f"{bundle.folder} holds an unknown network, {bundle.manifest.network!r}.")
        for task in bundle.manifest.tasks:
            if task in found:
                raise InputError(f"{found[task].folder} and {bundle.folder} both do {task}. Name one of them.")
            found[task] = bundle
    return found


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
