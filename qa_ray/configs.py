"""Settings from a shipped recipe or a user's YAML file."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel, ValidationError

from qa_ray.errors import InputError, explain


def read_config(config: str, shipped: Collection[str]) -> dict[str, Any]:
    """The settings in the file `config`, which is not one of the `shipped` names."""
    try:
        return {} | (yaml.safe_load(Path(config).read_bytes()) or {})
    except (OSError, yaml.YAMLError, TypeError) as error:
        names = ", ".join(map(repr, shipped))
        raise InputError(f"{config} is neither {names} nor a YAML file of settings: {error}") from error


def validated[Settings: BaseModel](kind: type[Settings], settings: Mapping[str, Any], config: str) -> Settings:
    try:
        return kind.model_validate(settings)
    except ValidationError as error:
        raise InputError(f"{config}: {explain(error)}") from error
