"""Which model does each task, and loading it."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from qa_ray.backends import cache
from qa_ray.backends.bundle import MANIFEST, Bundle
from qa_ray.backends.embedder import QueryEmbedder
from qa_ray.backends.proposer import SpanProposer
from qa_ray.backends.reader import SpanReader
from qa_ray.backends.word_vectors import WordVectorEmbedder
from qa_ray.backends.writer import Writer
from qa_ray.errors import InputError, ModelError
from qa_ray.files import file_hash
from qa_ray.protocols import AttentionMapper, Embedder, Generator, Reader, Task, WritingTask

PRESETS = Path(__file__).parents[1] / "weights"
MOST_THREADS = 8  # by default, since each has working memory of its own

Loader = Callable[[Bundle, int], Any]  # given a number of threads


def _prepared(backend: Callable[[Path, int], Any]) -> Loader:
    def load(bundle: Bundle, threads: int) -> Any:
        cache.prepare([bundle])
        folder = cache.prepared_folder(bundle)
        try:
            return backend(folder, threads)
        except Exception as error:  # tokenizers raises plain Exception
            raise ModelError(f"Could not load {folder} ({error}). Delete it to have it made again.") from error

    return load


def _in_torch(backend: str) -> Loader:
    """Imported only when used, since the default models run without torch."""
    return lambda bundle, threads: resolve_name(f"qa_ray.backends.papers.{backend}")(bundle, threads)


BACKENDS: dict[str, Loader] = {
    "attention-map": _in_torch("mapper:RecurrentMapper"),
    "qanet": _in_torch("reader:QANetReader"),
    "seq2seq": _in_torch("writer:RecurrentWriter"),
    "query-embedder": _prepared(QueryEmbedder),
    "span-proposer": _prepared(SpanProposer),
    "span-reader": _prepared(SpanReader),
    "word-vectors": lambda bundle, _: WordVectorEmbedder.from_bundle(bundle),
    "writer": _prepared(Writer),
}


@dataclass(frozen=True)
class ModelSettings:
    """Settings travel to workers; loaded models do not."""

    preset: str = "default"
    models: Path | None = None  # a bundle, or a folder of bundles, that takes over the tasks it was trained for
    threads: int | None = None
    vectors: Path | None = None  # a file of word vectors, which takes over the embedding of queries

    def __post_init__(self) -> None:
        if self.preset not in (presets := sorted(path.name for path in PRESETS.iterdir() if path.is_dir())):
            raise InputError(f"Unknown preset {self.preset!r}. Choose from: {', '.join(presets)}.")
        if self.threads is not None and self.threads < 1:
            raise InputError("threads must be 1 or more.")


class Models:
    """Each model is prepared and loaded when first asked for, and shared between its tasks."""

    def __init__(self, settings: ModelSettings) -> None:
        self._bundles = bundles_in(PRESETS / settings.preset) | (bundles_in(settings.models) if settings.models else {})
        self._threads = settings.threads or min(MOST_THREADS, _cores())
        self._vectors = settings.vectors
        self._loaded: dict[Path, Any] = {}

    def prepare(self, tasks: Iterable[Task] | None = None) -> None:
        cache.prepare(self._bundles[task] for task in tasks or self._bundles)

    def bundle(self, task: Task) -> Bundle:
        return self._bundles[task]

    def identity(self, tasks: Iterable[Task]) -> list[str]:
        """Differs if any of these tasks' models does."""
        hashes = [self._bundles[task].manifest.weights_sha256 for task in tasks]
        return [*hashes, file_hash(self._vectors)] if self._vectors else hashes

    def embedder(self) -> Embedder:
        if self._vectors and self._vectors not in self._loaded:
            self._loaded[self._vectors] = WordVectorEmbedder.from_file(self._vectors)
        embedder: Embedder = self._loaded[self._vectors] if self._vectors else self._load("embeddings")
        return embedder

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
        if bundle.folder not in self._loaded:
            self._loaded[bundle.folder] = BACKENDS[bundle.manifest.network](bundle, self._threads)
        return self._loaded[bundle.folder]


def bundles_in(folder: Path) -> dict[Task, Bundle]:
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
