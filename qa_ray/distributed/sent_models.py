"""A user's bundles travel to workers through Ray's object store, so they need no shared disk."""

import hashlib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import ray
from filelock import FileLock

from qa_ray.backends.bundle import MANIFEST, WEIGHTS
from qa_ray.backends.cache import cache_folder
from qa_ray.backends.models import Models, ModelSettings, bundles_in
from qa_ray.files import staged


@dataclass(frozen=True)
class SentModels:
    settings: ModelSettings
    files: ray.ObjectRef[Any] | None = None  # the content of each, by its path in a folder of bundles
    name: str = ""  # of that folder in a node's cache

    @classmethod
    def pack(cls, settings: ModelSettings) -> SentModels:
        if settings.models is None:
            return cls(settings)
        folders = sorted({bundle.folder for bundle in bundles_in(settings.models).values()})
        files = {
            f"{n}/{file}": (folder / file).read_bytes()
            for n, folder in enumerate(folders)
            for file in (MANIFEST, WEIGHTS)
        }
        return cls(settings, ray.put(files), hashlib.sha256(b"".join(files.values())).hexdigest()[:16])

    def load(self) -> Models:
        return Models(replace(self.settings, models=self._unpacked()) if self.files else self.settings)

    def _unpacked(self) -> Path:
        assert self.files is not None
        folder = cache_folder() / "bundles" / self.name
        with FileLock(folder.with_suffix(".lock")):
            if not folder.exists():
                with staged(folder) as draft:
                    for name, content in ray.get(self.files).items():
                        (draft / name).parent.mkdir(parents=True, exist_ok=True)
                        (draft / name).write_bytes(content)
        return folder


def not_sent(settings: ModelSettings) -> list[Path]:
    """What is too large to travel: a file of word vectors, and base models that are folders."""
    bundles = bundles_in(settings.models).values() if settings.models else ()
    bases = [Path(bundle.manifest.base.name) for bundle in bundles if bundle.manifest.base]
    return [path for path in (settings.vectors, *bases) if path and path.is_absolute()]
