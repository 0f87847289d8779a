"""Joining a user's Ray cluster, or starting a private one that calls nobody."""

import logging
import os
import secrets
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from pathlib import Path
from typing import Any

import psutil
from filelock import FileLock

from qa_ray.backends.cache import cache_folder
from qa_ray.errors import InputError, QaRayError
from qa_ray.files import staged

# The driver gets the user's values back once Ray has started, so that pyarrow finds their cloud credentials.
_FOR_RAY_ALONE = ("HOME", "AWS_EC2_METADATA_DISABLED")


def private_environment() -> dict[str, str]:
    """The settings for a Ray on this machine alone. Ray reads some of them when it is imported."""
    home = cache_folder() / "ray-home"
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    # Without this file in its home, Ray's head asks the clouds' metadata addresses where it is.
    (home / "ray_bootstrap_config.yaml").write_text("{}\n")
    with FileLock(home / "token.lock"):
        if not (token := home / "token").exists():
            with staged(token) as draft:
                draft.write_text(secrets.token_hex(32))
    return {
        "HOME": str(home),
        # These would otherwise move with HOME.
        "QA_RAY_CACHE": str(cache_folder()),
        "XDG_CACHE_HOME": os.environ.get("XDG_CACHE_HOME") or str(Path.home() / ".cache"),
        "PYTHONUSERBASE": sysconfig.get_config_var("userbase"),
        "PATH": os.pathsep.join([sysconfig.get_path("scripts"), os.environ.get("PATH", os.defpath)]),
        # Serve replicas listen on every interface, with only the token to guard them.
        "RAY_AUTH_MODE": "token",
        "RAY_AUTH_TOKEN_PATH": str(token),
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_USAGE_STATS_REPORT_URL": "disabled",
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # keeps the node on loopback, on Linux too
        "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
        "RAY_SERVE_CONTROL_LOOP_INTERVAL_S": "0.5",  # Ray's 0.1 costs a twelfth of a core
        "GLOO_SOCKET_IFNAME": "lo0" if sys.platform == "darwin" else "lo",
        "HF_HUB_DISABLE_TELEMETRY": "1",
        "AWS_EC2_METADATA_DISABLED": "true",
    }


@contextmanager
def ray_cluster(address: str | None, quiet: bool = False, metrics_port: int | None = None) -> Iterator[None]:
    """Connect to the cluster at `address`, or start a private one and stop it afterwards."""
    if quiet:  # or Ray's core prints an error about Ray Data's own actors at every run
        os.environ.setdefault("RAY_BACKEND_LOG_LEVEL", "fatal")
    own = {name: os.environ[name] for name in _FOR_RAY_ALONE if name in os.environ}
    if address is None:
        if "ray" in sys.modules:
            raise QaRayError("Ray was imported before its private settings could be applied.")
        # It has no dashboard. Ray Train would ask that of any other Ray on this machine whether its run is
        # still alive, and end the run when that one had never heard of it. Ray refuses an unknown scheme.
        os.environ.update(private_environment(), RAY_API_SERVER_ADDRESS="no-dashboard://none")
    import ray

    with redirect_stdout(sys.stderr):  # or Ray would tell of a lost worker among our data
        try:
            if address is None:
                alone: dict[str, Any] = {
                    "include_dashboard": False,
                    "log_to_driver": False,
                    "_metrics_export_port": metrics_port,
                }
                ray.init("local", logging_level=logging.ERROR, **alone)
            else:
                try:
                    ray.init(address, logging_level=logging.ERROR, log_to_driver=not quiet)
                except ValueError as error:
                    raise InputError(
                        f"Give Ray's address as HOST:PORT or auto, not the dashboard's. {error}"
                    ) from error
            for name in _FOR_RAY_ALONE:
                os.environ.pop(name, None)
            os.environ.update(own)
            yield
        finally:
            started = psutil.Process().children(recursive=True) if address is None else []
            ray.shutdown()
            for process in started:  # now and then an actor hangs as it exits, and would stay for ever
                with suppress(psutil.Error):
                    process.kill()


def refuse_job_scratch(output: Path | None) -> None:
    """A job runs in a copy of its --working-dir, where a relative path would put its results."""
    if output and "/runtime_resources/working_dir_files/" in output.absolute().as_posix():
        raise InputError("The output lies in the job's own folder, which Ray deletes. Give an absolute path.")
