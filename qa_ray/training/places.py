"""Where a run keeps things, beside the bundle that it is making."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from qa_ray.errors import InputError


def checkpoint_of(output: Path) -> Path:
    return output.with_name(f"{output.name}.checkpoint.safetensors")


def logs_of(output: Path) -> Path:
    """TensorBoard's curves, any word vectors trained on the way, and a sweep's trials."""
    return output.with_name(f"{output.name}.logs")


def refuse_to_overwrite(output: Path) -> None:
    if output.exists() and (output.is_file() or any(output.iterdir())):
        raise InputError(f"{output} exists already. Bundles are never overwritten: choose another output.")


@contextmanager
def claimed(output: Path) -> Iterator[None]:
    """For one run at a time."""
    refuse_to_overwrite(output)
    logs_of(output).mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(logs_of(output) / ".lock").acquire(blocking=False)
    except Timeout as error:
        raise InputError(f"Another run is making {output}. Wait for it, or choose another output.") from error
    with held:
        yield
