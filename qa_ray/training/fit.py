"""The one training loop. It knows nothing of Ray."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import torch

from qa_ray.backends.bundle import Bundle, Manifest
from qa_ray.training.checkpoint import TrainingState
from qa_ray.training.course import Course
from qa_ray.training.examples import Example
from qa_ray.training.learner import Learner
from qa_ray.training.places import checkpoint_of, refuse_to_overwrite


@dataclass(frozen=True)
class Report:
    step: int
    steps: int
    loss: float | None  # on that step's batch
    metrics: dict[str, float]  # empty between validations


@contextmanager
def _without_denormals() -> Iterator[None]:
    """They slow a CPU several times over. The setting is the processor's, so the caller gets it back."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)


@_without_denormals()
def fit(
    course: Course,
    shard: Mapping[int, Example],
    output: Path,
    *,
    device: str | None = None,
    report: Callable[[Report], None] = lambda _: None,
) -> None:
    """Train, and write the weights that validated best as a bundle at `output`.

    Each worker calls this with its own shard of the examples. The first of them reports and writes.
    An interrupted run leaves a checkpoint beside `output`. The same call resumes from it, and on a CPU
    ends with the same weights as an unbroken run.
    """
    refuse_to_overwrite(output)
    learner = Learner(course, shard, torch.device(device or ("cuda" if torch.cuda.is_available() else "cpu")))
    state, checkpoint = TrainingState(course, learner.network, learner.optimizer), checkpoint_of(output)
    steps, patience, leads = len(course.steps), course.blueprint.recipe.patience, learner.rank == 0

    def conclude_step(loss: float | None, validate: bool) -> None:
        if metrics := learner.validate() if validate else {}:
            state.keep_if_best(metrics)
        if leads:
            if metrics:
                state.save(checkpoint)
            report(Report(state.step, steps, loss, metrics))

    if checkpoint.exists():
        state.restore(checkpoint)
    elif course.blueprint.start:  # what it begins from is the score to beat
        conclude_step(None, validate=True)
    while state.step < steps and not (patience and state.steps_since_best >= patience * course.validate_every):
        loss = learner.learn(state.step)
        state.step += 1
        conclude_step(loss, validate=state.step % course.validate_every == 0 or state.step == steps)
    if leads:
        _write_bundle(course, state, output)
        checkpoint.unlink()


def _write_bundle(course: Course, state: TrainingState, output: Path) -> None:
    recipe = course.blueprint.recipe
    fields, weights = course.blueprint.stored(state.best_weights)
    manifest = Manifest(
        tasks=course.tasks,
        network=recipe.network,
        settings=recipe.model_dump(exclude={"tasks", "network", *fields}) | {"steps": state.step},
        data_fingerprint=course.data_fingerprint,
        metrics=state.best_metrics,
        **fields,
    )
    Bundle.write(output, manifest, weights)
