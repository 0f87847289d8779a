"""The settings of one training run."""

from pathlib import Path
from typing import Annotated

import yaml
from pydantic import BaseModel, ConfigDict, Field, PositiveFloat, PositiveInt

from qa_ray.backends.base_models import Base
from qa_ray.configs import read_config, validated
from qa_ray.protocols import Task
from qa_ray.training.word_vectors import VectorRecipe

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
    adapter_strength: float = Field(1, gt=0, le=1)  # in the bundle; less keeps more of the base model


def load_recipe(task: Task, config: str = "default") -> Recipe | VectorRecipe:
    """A shipped recipe by name, or a YAML file of changes to the one that trains the same network."""
    shipped = {
        folder.name: recipe
        for folder in sorted(_SHIPPED.iterdir())
        for recipe in (yaml.safe_load(path.read_bytes()) for path in folder.glob("*.yaml"))
        if task in recipe["tasks"]
    }
    changes = shipped[config] if config in shipped else read_config(config, shipped)
    alike = (recipe for recipe in shipped.values() if recipe["network"] == changes.get("network"))
    settings = next(alike, shipped["default"]) | changes
    if settings["network"] == VectorRecipe.model_fields["network"].default:
        return validated(VectorRecipe, settings, config)
    return validated(Recipe, settings, config)
