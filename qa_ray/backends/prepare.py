"""A program that turns bundles into int8 CTranslate2 models in the cache. It prints why, if it fails."""

import shutil
import sys
import warnings
from pathlib import Path
from typing import Any

import torch
from ctranslate2.converters import TransformersConverter
from filelock import FileLock
from safetensors.torch import save_file

from qa_ray.backends.bundle import Bundle
from qa_ray.backends.cache import prepared_folder
from qa_ray.backends.runtime import HEAD
from qa_ray.errors import QaRayError
from qa_ray.files import staged, staging_prefix
from qa_ray.nn.pretrained import NETWORKS, quieten_transformers


class _MergedConverter(TransformersConverter):  # type: ignore[misc]
    """Converts a model that is in memory, with the configuration and tokenizer of its base."""

    def __init__(self, base: Path, merged: Any) -> None:
        super().__init__(str(base), copy_files=["tokenizer.json"])
        self._merged = merged

    def load_model(self, *_: Any, **__: Any) -> Any:
        return self._merged


def prepare_one(bundle: Bundle) -> None:
    folder, manifest = prepared_folder(bundle), bundle.manifest
    assert manifest.base is not None
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if folder.exists():
            return
        for abandoned in folder.parent.glob(f"{staging_prefix(folder)}*"):
            shutil.rmtree(abandoned)
        print(f"Preparing {manifest.base.name} for {', '.join(manifest.tasks)} (first use only)", file=sys.stderr)
        _, base = manifest.base.fetch()
        network = NETWORKS[manifest.network](base, manifest.rank)
        network.load_trained({name: torch.tensor(weight) for name, weight in bundle.weights().items()})
        with staged(folder) as draft:
            _MergedConverter(base, network.merged()).convert(str(draft), quantization="int8")
            if network.head is not None:
                save_file(network.head.state_dict(), draft / HEAD)


if __name__ == "__main__":
    quieten_transformers()
    warnings.filterwarnings("ignore", module="peft")  # about embeddings that flan-t5 never ties
    for argument in sys.argv[1:]:
        try:
            prepare_one(Bundle.open(Path(argument)))
        except Exception as error:
            print(error if isinstance(error, QaRayError) else f"Could not prepare {argument}: {error}")
            sys.exit(1)
        except KeyboardInterrupt:
            sys.exit(130)
