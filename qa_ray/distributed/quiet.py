"""Our own progress and errors, in place of Ray's."""

import logging
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from ray.data import DataContext
from ray.exceptions import RayError

from qa_ray.errors import WorkerError


@contextmanager
def quiet_ray() -> Iterator[None]:
    context = DataContext.get_current()
    context.enable_progress_bars = context.print_on_execution_start = False
    context.execution_no_progress_timeout_s = -1  # a part of long articles can take longer than Ray would wait
    # An actor holds one part at a time, so at Ray's own threshold a pool that had shrunk would never grow again.
    context.autoscaling_config.actor_pool_util_upscaling_threshold = 1.0
    warnings.filterwarnings("ignore", "`ray_remote_args`")  # nothing else bounds retries; see the pin on Ray
    for library in ("data", "train", "tune"):
        logging.getLogger(f"ray.{library}").setLevel(logging.CRITICAL)
    try:
        yield
    except RayError as error:
        cause = f"{WorkerError.OPENING} {last_line(error)}"
        raise WorkerError(f"{cause} The same command goes on from where this stopped.") from error


def last_line(error: BaseException | str) -> str:
    """Ray's errors hold a remote traceback, which ends with the cause."""
    return re.sub(r"^qa_ray\.errors\.\w+: ", "", str(error).strip().splitlines()[-1])
