"""A bundle is an immutable folder: trained weights, and a manifest that says what they are."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, ValidationError
from safetensors.numpy import load, save

from qa_ray.backends.base_models import Base
from qa_ray.errors import ModelError, explain
from qa_ray.files import staged
from qa_ray.protocols import Task

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
WEIGHTS = "weights.safetensors"

Weights = dict[str, NDArray[Any]]


class Manifest(BaseModel):
    model_config = ConfigDict(frozen=True)

    format_version: int = FORMAT_VERSION
    tasks: tuple[Task, ...]
    network: str
    base: Base | None = None  # of an adapter
    rank: int = 0
    settings: dict[str, Any]  # how it was trained
    data_fingerprint: str
    metrics: dict[str, float]
    weights_sha256: str = ""


@dataclass(frozen=True)
class Bundle:
    folder: Path
    manifest: Manifest

    @classmethod
    def open(cls, folder: Path) -> Bundle:
        try:
            fields = json.loads((folder / MANIFEST).read_bytes())
            if (version := fields["format_version"]) > FORMAT_VERSION:
                raise ModelError(f"The bundle {folder} has format {version}: upgrade qa-ray to open it.")
            return cls(folder, Manifest.model_validate(fields))
        except (OSError, ValueError, KeyError, TypeError) as error:
            cause = explain(error) if isinstance(error, ValidationError) else repr(error)
            raise ModelError(f"{folder / MANIFEST} is not a bundle's manifest: {cause}") from error

    @classmethod
    def write(cls, folder: Path, manifest: Manifest, weights: Weights) -> Bundle:
        stored = save(weights)
        manifest = manifest.model_copy(update={"weights_sha256": hashlib.sha256(stored).hexdigest()})
        with staged(folder) as draft:
            draft.mkdir()
            (draft / WEIGHTS).write_bytes(stored)
            (draft / MANIFEST).write_text(manifest.model_dump_json(indent=2) + "\n", encoding="utf-8")
        return cls(folder, manifest)

    def weights(self) -> Weights:
        stored = (self.folder / WEIGHTS).read_bytes()
        if hashlib.sha256(stored).hexdigest() != self.manifest.weights_sha256:
            raise ModelError(f"{self.folder / WEIGHTS} is damaged: it does not match its manifest's hash.")
        return load(stored)
