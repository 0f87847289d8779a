"""Failures that a user can act on. Their messages name the cause."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fastapi.exceptions import RequestValidationError
    from pydantic import ValidationError


class QaRayError(Exception):
    """The base of every error that qa-ray raises on purpose."""


class InputError(QaRayError, ValueError):
    """An article, file or setting cannot be used."""


class ModelError(QaRayError):
    """A model cannot be found, fetched or loaded."""


class UnavailableError(QaRayError):
    """The server cannot take or answer a request now."""


class WorkerError(QaRayError):
    """A process of the cluster failed, and Ray's retries did not help."""

    OPENING = "A worker failed:"


def explain(error: ValidationError | RequestValidationError) -> str:
    """One line that names each wrong field, without echoing its value."""
    faults = [(".".join(map(str, fault["loc"])), fault["msg"]) for fault in error.errors()[:3]]
    return "; ".join(f"{field}: {cause}" if field else cause for field, cause in faults)
