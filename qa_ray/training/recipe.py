"""The settings of one training run."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from pydantic import BaseModel, ConfigDict, Field, PositiveFloat, PositiveInt, ValidationInfo, field_validator

from qa_ray.backends.base_models import Base
from qa_ray.configs import read_config, validated
from qa_ray.errors import InputError
from qa_ray.nn.shapes import SHAPES
from qa_ray.protocols import Task
from qa_ray.training.word_vectors import VectorRecipe

_SHIPPED = Path(__file__).parent / "recipes"
_LEARNS: dict[str, set[Task]] = {
    "attention-map": {"attention"},
    "qanet": {"answers"},
    "query-embedder": {"embeddings"},
    "seq2seq": {"questions", "labels", "headlines"},
    "span-proposer": {"attention"},
    "span-reader": {"answers"},
    "word-vectors": {"embeddings"},
    "writer": {"questions", "labels", "headlines"},
}


class Recipe(BaseModel):
    """What `fit()` needs to know, whatever the network."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    tasks: tuple[Task, ...]
    network: str
    epochs: PositiveInt
    batch_size: PositiveInt  # over all workers
    optimizer: Literal["adamw", "rmsprop"] = "adamw"
    learning_rate: PositiveFloat
    epoch_decay: float | None = Field(None, gt=0, le=1)  # in place of a linear rise and fall
    weight_decay: float = Field(0.01, ge=0)
    bf16: bool = True  # where the hardware has it
    loose_shares: dict[Task, Annotated[float, Field(ge=0, le=1)]] = {}  # drawn anew each epoch; all by default
    pretraining_examples: PositiveInt | None = None  # at most
    validation_share: float = Field(0.03, gt=0, lt=1)
    validate_every: PositiveInt = 200  # steps, at most; each validation also saves a checkpoint
    patience: PositiveInt | None = 5  # validations without a gain, after which the run stops
    seed: int = Field(0, ge=0, lt=2**32)


class AdapterRecipe(Recipe):
    base: Base
    rank: PositiveInt
    dropout: bool = True  # the base model's own
    adapter_strength: float = Field(1, gt=0, le=1)  # in the bundle; less keeps more of what it began from


class PaperRecipe(Recipe):
    shape: Any  # of the kind that SHAPES gives for its network
    vocabulary: PositiveInt
    vectors: str = "corpus"  # or "random", or a file or bundle of word vectors
    word_size: PositiveInt  # unless that gives another

    @field_validator("shape")
    @classmethod
    def _of_its_network(cls, shape: Any, known: ValidationInfo) -> Any:
        return SHAPES[known.data["network"]].model_validate(shape)


FittedRecipe = AdapterRecipe | PaperRecipe
AnyRecipe = FittedRecipe | VectorRecipe


def load_recipe(task: Task, config: str = "default", **changes: Any) -> AnyRecipe:
    return recipe_from(task, changed(load_settings(task, config), changes), config)


def load_settings(task: Task, config: str) -> dict[str, Any]:
    """A shipped recipe by name, or a YAML file of changes to one, before any check."""
    shipped = {
        folder.name: recipe
        for folder in sorted(_SHIPPED.iterdir())
        for recipe in (yaml.safe_load(path.read_bytes()) for path in folder.glob("*.yaml"))
        if task in recipe["tasks"]
    }
    changes = {"extends": config} if config in shipped else read_config(config, shipped)
    alike = (name for name, recipe in shipped.items() if recipe["network"] == changes.get("network"))
    name = str(changes.pop("extends", next(alike, "default")))
    if name not in shipped:
        raise InputError(f"{config}: extends must be one of {', '.join(shipped)}.")
    settings = shipped[name]
    # A setting that the file fixes is not searched.
    settings["search"] = _without(settings.get("search", {}), changes)
    return changed(settings, changes)


def recipe_from(task: Task, settings: Mapping[str, Any], config: str) -> AnyRecipe:
    network = str(settings["network"])
    if task not in _LEARNS.get(network, ()):
        able = ", ".join(name for name, tasks in _LEARNS.items() if task in tasks)
        raise InputError(f"{config}: the network {network!r} cannot learn {task}. Choose from: {able}.")
    kind: Any = VectorRecipe if network == "word-vectors" else PaperRecipe if network in SHAPES else AdapterRecipe
    recipe: AnyRecipe = validated(kind, {name: value for name, value in settings.items() if name != "search"}, config)
    if task not in recipe.tasks or not _LEARNS[network].issuperset(recipe.tasks):
        raise InputError(f"{config}: tasks must have {task}, and only what {network} can learn.")
    return recipe


def changed(settings: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """`shape` is changed setting by setting; all else is replaced whole."""
    merged = {**settings, **changes}
    if isinstance(settings.get("shape"), dict) and isinstance(changes.get("shape"), dict):
        merged["shape"] = settings["shape"] | changes["shape"]
    return merged


def _without(search: Mapping[str, Any], fixed: Mapping[str, Any]) -> dict[str, Any]:
    shape = fixed.get("shape")
    names = {*fixed, *(f"shape.{name}" for name in (shape if isinstance(shape, dict) else ()))}
    return {name: values for name, values in search.items() if name not in names}
