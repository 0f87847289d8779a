"""A recipe's `search`: the settings that a sweep tries."""

import math
import random
from collections.abc import Mapping
from itertools import product
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, PositiveFloat, model_validator

from qa_ray.configs import validated
from qa_ray.errors import InputError
from qa_ray.training.recipe import changed

_TRIALS = 8
_MOST_TRIALS = 10_000
# These change what the validation loss measures, or escape it, so it could not rank the trials.
_FIXED = {"tasks", "network", "validation_share", "vocabulary", "adapter_strength", "shape"}
_FIXED |= {"shape.output_words", "shape.longest_output", "shape.copying"}


class Values(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    choice: list[Any] | None = Field(None, min_length=1)
    grid: list[Any] | None = Field(None, min_length=1)
    uniform: tuple[float, float] | None = None
    loguniform: tuple[PositiveFloat, PositiveFloat] | None = None

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if len(self.model_dump(exclude_none=True)) != 1:
            raise ValueError("give a list, or one of choice, grid, uniform and loguniform")
        return self

    def draw(self, chance: random.Random) -> Any:
        if self.choice:
            return chance.choice(self.choice)
        if self.loguniform:
            return float(f"{math.exp(chance.uniform(*map(math.log, self.loguniform))):.3g}")
        assert self.uniform
        return float(f"{chance.uniform(*self.uniform):.3g}")


class Space(BaseModel):
    search: dict[str, Annotated[Values, BeforeValidator(lambda v: {"choice": v} if isinstance(v, list) else v)]]


def draw_trials(settings: Mapping[str, Any], draws: int | None, config: str) -> list[dict[str, Any]]:
    """Each trial's own settings: every point of the grids, with each of `draws` draws of the rest."""
    space = validated(Space, settings, config).search
    if not space:
        raise InputError(f"{config} has nothing to search. List settings and their values under `search`.")
    contrasts = settings["network"] == "query-embedder"  # within a batch
    if fixed := [name for name in space if name in _FIXED or (name == "batch_size" and contrasts)]:
        raise InputError(f"{config}: {fixed[0]} cannot be searched, since the trials' losses could not be compared.")
    grids = {name: values.grid for name, values in space.items() if values.grid}
    draws = draws or (1 if grids else _TRIALS)
    if draws * math.prod(map(len, grids.values())) > _MOST_TRIALS:
        raise InputError(f"{config}: the sweep is over the limit of {_MOST_TRIALS:,} trials.")
    chance = random.Random(0)
    trials = (
        {name: values.draw(chance) for name, values in space.items() if name not in grids}
        | dict(zip(grids, point, strict=True))
        for _ in range(draws)
        for point in product(*grids.values())
    )
    return list({repr(trial): trial for trial in trials}.values())


def with_trial(settings: Mapping[str, Any], trial: Mapping[str, Any]) -> dict[str, Any]:
    """`shape.hidden` names a setting within `shape`."""
    merged = dict(settings)
    for name, value in trial.items():
        group, _, inner = name.partition(".")
        merged = changed(merged, {group: {inner: value} if inner else value})
    return merged
