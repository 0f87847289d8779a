"""The one training loop. It knows nothing of Ray."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import torch
from torch import Tensor

from qa_ray.backends.bundle import Bundle, Manifest
from qa_ray.errors import InputError, ModelError
from qa_ray.nn.pretrained import NETWORKS, Adapted, weakened
from qa_ray.training.checkpoint import TrainingState
from qa_ray.training.course import Course
from qa_ray.training.examples import Example

_WARM_UP_SHARE = 0.05


@dataclass(frozen=True)
class Report:
    step: int
    steps: int
    metrics: dict[str, float]  # empty between validations


def fit(
    course: Course,
    output: Path,
    *,
    max_steps: int | None = None,
    start: Bundle | None = None,
    device: str | None = None,
    report: Callable[[Report], None] = lambda _: None,
) -> Bundle:
    """Train, and write the weights that validated best as a bundle at `output`.

    It begins from the weights of `start`, or else from the base model.
    An interrupted run leaves a checkpoint beside `output`. The same call resumes from it, and on a CPU
    ends with the same weights as an unbroken run.
    """
    refuse_to_overwrite(output)
    recipe, steps = course.recipe, course.steps[:max_steps]
    torch.set_flush_denormal(True)  # denormal numbers slow a CPU several times over
    torch.manual_seed(recipe.seed)
    network = NETWORKS[recipe.network](course.base_folder, recipe.rank)
    if start:
        _begin_from(start, network, course)
    place = torch.device(device or ("cuda" if torch.cuda.is_available() else "cpu"))
    network.to(place)
    if _has_bf16(place):
        network.store_frozen_layers_as(torch.bfloat16)
    weights = list(network.trained().values())
    optimizer = torch.optim.AdamW(weights, weight_decay=recipe.weight_decay, fused=True)

    settings = recipe.model_dump_json(exclude={"adapter_strength"})
    settings += start.manifest.weights_sha256 if start else ""
    state = TrainingState(f"{settings} {course.data_fingerprint} {len(steps)}", network, optimizer)
    checkpoint = output.with_name(f"{output.name}.checkpoint.safetensors")
    if checkpoint.exists():
        state.restore(checkpoint)

    while state.step < len(steps):
        torch.manual_seed(recipe.seed * 1_000_003 + state.step)  # dropout, the same after a resume
        optimizer.param_groups[0]["lr"] = recipe.learning_rate * _schedule(state.step, len(steps))
        network.train(recipe.dropout)
        torch.autograd.backward(_loss(network, course, steps[state.step]))
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        optimizer.step()
        optimizer.zero_grad()
        state.step += 1

        metrics = {}
        if state.step % recipe.validate_every == 0 or state.step == len(steps):
            metrics = _validate(network, course)
            state.keep_if_best(metrics)
            state.save(checkpoint)
        report(Report(state.step, len(steps), metrics))

    bundle = _write_bundle(course, state, output)
    checkpoint.unlink()
    return bundle


def refuse_to_overwrite(output: Path) -> None:
    if output.exists() and (output.is_file() or any(output.iterdir())):
        raise InputError(f"{output} exists already. Bundles are never overwritten: choose another output.")


def _begin_from(start: Bundle, network: Adapted, course: Course) -> None:
    theirs, ours = start.manifest, course.recipe
    if (theirs.network, theirs.base, theirs.rank) != (ours.network, course.base, ours.rank):
        raise InputError(f"{start.folder} has another network, base or rank than the recipe.")
    network.load_trained({name: torch.tensor(weight) for name, weight in start.weights().items()})


def _schedule(step: int, steps: int) -> float:
    """A linear rise, then a linear fall."""
    rise = math.ceil(_WARM_UP_SHARE * steps)
    return min((step + 1) / rise, (steps - step) / (steps - rise + 1))


def _loss(network: Adapted, course: Course, examples: list[Example]) -> Tensor:
    device = next(network.parameters()).device
    batch = {name: tensor.to(device) for name, tensor in course.lesson.batch(examples).items()}
    with torch.autocast(device.type, torch.bfloat16, enabled=_has_bf16(device)):  # T5 overflows in fp16
        loss: Tensor = network(**batch)
    return loss


def _has_bf16(device: torch.device) -> bool:
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))


@torch.no_grad()
def _validate(network: Adapted, course: Course) -> dict[str, float]:
    network.eval()
    losses = {
        f"{task}_loss": fmean([_loss(network, course, batch).item() for batch in batches], list(map(len, batches)))
        for task, batches in course.validation.items()
    }
    if not math.isfinite(mean := fmean(losses.values())):
        raise ModelError("Training diverged: the validation loss is not a number. Lower learning_rate.")
    return {name: round(loss, 5) for name, loss in ({"validation_loss": mean} | losses).items()}


def _write_bundle(course: Course, state: TrainingState, output: Path) -> Bundle:
    recipe = course.recipe
    manifest = Manifest(
        tasks=tuple(task for task in recipe.tasks if any(e.task == task for step in course.steps for e in step)),
        network=recipe.network,
        base=course.base,
        rank=recipe.rank,
        settings=recipe.model_dump(exclude={"tasks", "network", "base", "rank"}) | {"steps": state.step},
        data_fingerprint=course.data_fingerprint,
        metrics=state.best_metrics,
    )
    weights = weakened(state.best_weights, recipe.adapter_strength)
    return Bundle.write(output, manifest, {name: weight.half().numpy() for name, weight in weights.items()})
