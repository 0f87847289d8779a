"""The user's cache of prepared models: merged with their base, and quantized."""

import hashlib
import os
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

import platformdirs

from qa_ray.backends.bundle import Bundle
from qa_ray.errors import ModelError

_PREPARATION_VERSION = 1  # raise it when prepare.py's output changes


def cache_folder() -> Path:
    return Path(os.environ.get("QA_RAY_CACHE") or platformdirs.user_cache_dir("qa-ray")).expanduser().absolute()


def prepared_folder(bundle: Bundle) -> Path:
    """Where the bundle's prepared model is or will be. The folder exists only once it is whole."""
    manifest = bundle.manifest
    assert manifest.base is not None
    identity = f"{_PREPARATION_VERSION} {manifest.base.revision} {manifest.weights_sha256}"
    return cache_folder() / "models" / f"{manifest.network}-{hashlib.sha256(identity.encode()).hexdigest()[:16]}"


def prepare(bundles: Iterable[Bundle]) -> None:
    """Prepare those not in the cache, in another process, so that torch and its memory stay out of this one."""
    adapters = (bundle for bundle in bundles if bundle.manifest.base)
    missing = dict.fromkeys(str(bundle.folder) for bundle in adapters if not prepared_folder(bundle).exists())
    if not missing:
        return
    done = subprocess.run(
        [sys.executable, "-P", "-m", "qa_ray.backends.prepare", *missing],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "HF_HUB_DISABLE_TELEMETRY": "1"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        text=True,
        check=False,
    )
    if done.returncode:
        stopped = f"Preparing the models stopped with status {done.returncode}. It needs about 3 GB of memory."
        raise ModelError(done.stdout.strip() or stopped)
