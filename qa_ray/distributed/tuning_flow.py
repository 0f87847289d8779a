"""A sweep on Ray Tune. Each trial is a whole run on Ray Train, which ASHA may stop early."""

import os
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ray import tune
from ray.tune.schedulers import ASHAScheduler

from qa_ray.backends.bundle import MANIFEST, Bundle
from qa_ray.distributed.crews import Crew
from qa_ray.distributed.quiet import last_line, quiet_ray
from qa_ray.distributed.training_flow import train_on_cluster
from qa_ray.training.blueprints import draw_up
from qa_ray.training.fit import Report
from qa_ray.training.places import logs_of
from qa_ray.training.recipe import FittedRecipe
from qa_ray.training.split import Split
from qa_ray.training.sweep import Sweep, Trial

_FIRST_RUNG = 20  # percent of a trial's steps; the worse half stops there, and again at 40 and 80
_DRIVER_BYTES = 1 << 28  # a trial only waits for its workers, and Tune needs it to ask for something


def tune_on_cluster(
    sweep: Sweep,
    plans: dict[int, tuple[FittedRecipe, Bundle | None]],
    articles: Split,
    crew: Crew,
    max_steps: int | None,
    ended: Callable[[Trial], None],
) -> None:
    """Run the waiting trials, and keep `sweep` up to date. `plans` has each one's recipe and first weights."""
    # Tune's newer reporter prints even at verbose=0.
    os.environ.update(RAY_AIR_NEW_OUTPUT="0", TUNE_DISABLE_AUTO_CALLBACK_LOGGERS="1", TUNE_DISABLE_SIGINT_HANDLER="1")
    earlier, logs = sweep.model_copy(deep=True), logs_of(sweep.output)

    def attempt(config: dict[str, int], articles: Split) -> None:
        trial = earlier.trials[config["number"] - 1]
        output, best = earlier.bundle_of(trial), trial.loss
        for percent, loss in trial.curve.items():  # so that after a resume, ASHA has these to compare with
            tune.report({"percent": percent, "loss": loss})
        if trial.status != "waiting" or (output / MANIFEST).exists():
            return

        def report(now: Report) -> None:
            nonlocal best
            if now.metrics:
                best = min(best, now.metrics["validation_loss"])
                # ASHA may stop a trial at any report, and the last is too late to be worth it.
                if now.step < now.steps:
                    tune.report({"percent": 100 * now.step // now.steps, "loss": best})

        logs_of(output).mkdir(exist_ok=True)
        with quiet_ray():
            blueprint = draw_up(*plans[trial.number], articles.learned_from, logs)
            train_on_cluster(blueprint, articles, output, crew, max_steps, report)

    numbers = [trial.number for trial in sweep.trials if trial.curve or trial.status == "waiting"]
    trainable = tune.with_resources(
        tune.with_parameters(attempt, articles=articles), {"cpu": 0, "memory": _DRIVER_BYTES}
    )
    scheduler = ASHAScheduler("percent", "loss", "min", max_t=101, grace_period=_FIRST_RUNG, reduction_factor=2)
    with tempfile.TemporaryDirectory(prefix=".ray-tune-", dir=logs, ignore_cleanup_errors=True) as storage:
        tune.Tuner(
            trainable,
            param_space={"number": tune.grid_search(numbers)},
            tune_config=tune.TuneConfig(scheduler=scheduler, max_concurrent_trials=crew.at_once),
            run_config=tune.RunConfig(storage_path=storage, verbose=0, callbacks=[_Recorder(sweep, ended)]),
        ).fit()


class _Recorder(tune.Callback):
    def __init__(self, sweep: Sweep, ended: Callable[[Trial], None]) -> None:
        self._sweep, self._ended = sweep, ended

    def __reduce__(self) -> tuple[Any, ...]:
        return tune.Callback, ()  # Tune pickles its callbacks, for a way of resuming that is not used here

    def on_trial_result(self, iteration: int, trials: Any, trial: Any, result: dict[str, Any], **_: Any) -> None:
        self._ours(trial).curve[result["percent"]] = result["loss"]
        self._sweep.save()

    def on_trial_complete(self, iteration: int, trials: Any, trial: Any, **_: Any) -> None:
        self._end(self._ours(trial), None)

    def on_trial_error(self, iteration: int, trials: Any, trial: Any, **_: Any) -> None:
        # get_error() reads the storage folder, which gets the file only later.
        self._end(self._ours(trial), last_line(Path(trial.error_file).read_text(encoding="utf-8")))

    def _ours(self, trial: Any) -> Trial:
        number: int = trial.config["number"]
        return self._sweep.trials[number - 1]

    def _end(self, trial: Trial, error: str | None) -> None:
        if trial.status == "waiting":
            self._sweep.end(trial, error)
            self._ended(trial)
