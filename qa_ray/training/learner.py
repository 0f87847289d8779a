"""One worker's part in each step. If torch's process group is up, the workers' parts are summed through it."""

import math
from collections.abc import Mapping
from statistics import fmean

import torch
from torch import Tensor, distributed

from qa_ray.errors import ModelError
from qa_ray.training.course import Course, Step
from qa_ray.training.examples import Example

_WARM_UP_SHARE = 0.05


class Learner:
    def __init__(self, course: Course, shard: Mapping[int, Example], device: torch.device) -> None:
        self._course, self._shard, self._device, self._recipe = course, shard, device, course.blueprint.recipe
        self.rank = distributed.get_rank() if distributed.is_initialized() else 0
        torch.manual_seed(self._recipe.seed)  # so every worker begins alike
        self._lesson, self.network = course.blueprint.lesson(), course.blueprint.network().to(device)
        self._bf16 = self._recipe.bf16 and _has_bf16(device)
        if self._bf16:
            self.network.store_frozen_layers_as(torch.bfloat16)

        weights, decay = list(self.network.trained().values()), self._recipe.weight_decay
        self.optimizer = (
            torch.optim.RMSprop(weights, alpha=0.9, weight_decay=decay)
            if self._recipe.optimizer == "rmsprop"
            else torch.optim.AdamW(weights, weight_decay=decay, fused=True)
        )
        # The gradients lie end to end, and then the loss, so that one message sums them all.
        sizes = [weight.numel() for weight in weights]
        self._message = torch.zeros(sum(sizes) + 1, device=device)
        for weight, gradient in zip(weights, torch.split(self._message[:-1], sizes), strict=True):
            weight.grad = gradient.view_as(weight)

    def learn(self, number: int) -> float:
        """Take the course's step `number`, and give its loss."""
        torch.manual_seed(self._recipe.seed * 1_000_003 + number + (self.rank << 40))  # dropout, alike after a resume
        self.network.train(self._course.blueprint.dropout)
        step = self._course.steps[number]
        self._message.zero_()
        if (loss := self._loss(step, step.weight)) is not None:
            torch.autograd.backward(loss)
            self._message[-1] = loss.detach()
        gradients, loss = _summed(self._message)[:-1], self._message[-1]
        gradients /= torch.linalg.vector_norm(gradients).clamp(min=1)
        self.optimizer.param_groups[0]["lr"] = self._recipe.learning_rate * self._schedule(number)
        self.optimizer.step()
        return _finite(loss.item())

    @torch.no_grad()
    def validate(self) -> dict[str, float]:
        self.network.eval()
        losses = {}
        for task, steps in self._course.validation.items():
            weight = sum(step.weight for step in steps)
            parts = (loss for step in steps if (loss := self._loss(step, weight)) is not None)
            losses[f"{task}_loss"] = _finite(_summed(sum(parts, self._message.new_zeros(()))).item())
        return {name: round(loss, 5) for name, loss in ({"validation_loss": fmean(losses.values())} | losses).items()}

    def _loss(self, step: Step, weight: int) -> Tensor | None:
        """This shard's part in a mean over `weight` terms."""
        examples = [self._shard[key] for key in step.keys.tolist() if key in self._shard]
        if not examples:
            return None
        batch = {name: tensor.to(self._device) for name, tensor in self._lesson.batch(examples).items()}
        with torch.autocast(self._device.type, torch.bfloat16, enabled=self._bf16):  # T5 overflows in fp16
            loss: Tensor = self.network(**batch)
        return loss.float() * (sum(example.weight for example in examples) / weight)

    def _schedule(self, number: int) -> float:
        steps = self._course.steps
        if self._recipe.epoch_decay:
            return self._recipe.epoch_decay ** steps[number].epoch
        rise = math.ceil(_WARM_UP_SHARE * len(steps))
        return min((number + 1) / rise, (len(steps) - number) / (len(steps) - rise + 1))


def _summed(tensor: Tensor) -> Tensor:
    if distributed.is_initialized():
        distributed.all_reduce(tensor)
    return tensor


def _finite(loss: float) -> float:
    if not loss < 1e6:
        raise ModelError("Training diverged: the loss is past all bounds. Lower learning_rate.")
    return loss


def _has_bf16(device: torch.device) -> bool:
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))
