"""The settings of one training run."""

from pathlib import Path
from typing import Annotated

import yaml
from pydantic import BaseModel, ConfigDict, Field, PositiveFloat, PositiveInt, ValidationError

from qa_ray.backends.base_models import Base
from qa_ray.errors import InputError, explain
from qa_ray.protocols import Task

_SHIPPED = Path(__file__).parent / "recipes"


class Recipe(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    tasks: tuple[Task, ...]
    network: str
    base: Base
    rank: PositiveInt
    epochs: PositiveInt
    batch_size: PositiveInt
    learning_rate: PositiveFloat
    weight_decay: float = Field(0.01, ge=0)
    dropout: bool = True  # the base model's own
    loose_shares: dict[Task, Annotated[float, Field(ge=0, le=1)]] = {}  # drawn anew each epoch; all by default
    pretraining_examples: PositiveInt | None = None  # at most
    validation_share: float = Field(0.03, gt=0, lt=1)
    validate_every: PositiveInt = 200  # steps; each validation also saves a checkpoint
    seed: int = Field(0, ge=0)


def load_recipe(task: Task, config: str = "default") -> Recipe:
    """The task's shipped recipe, with the settings of the YAML file `config` laid over it."""
    shipped = (yaml.safe_load(path.read_bytes()) for path in sorted(_SHIPPED.glob("*.yaml")))
    settings = next(recipe for recipe in shipped if task in recipe["tasks"])
    try:
        changes = {} if config == "default" else yaml.safe_load(Path(config).read_bytes()) or {}
        return Recipe.model_validate(settings | changes)
    except ValidationError as error:
        raise InputError(f"{config}: {explain(error)}") from error
    except (OSError, yaml.YAMLError, TypeError) as error:
        raise InputError(f"{config} is neither 'default' nor a YAML file of settings: {error}") from error
