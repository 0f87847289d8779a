"""qa-ray turns a news article into a headline and the questions that readers would ask."""

from typing import TYPE_CHECKING, Any

from qa_ray.errors import InputError, ModelError, QaRayError
from qa_ray.records import Article, Digest, Pair

if TYPE_CHECKING:
    from qa_ray.formats.articles import read_articles
    from qa_ray.formats.reading import ReadOptions
    from qa_ray.summarize.pipeline import Pipeline

__all__ = [
    "Article",
    "Digest",
    "InputError",
    "ModelError",
    "Pair",
    "Pipeline",
    "QaRayError",
    "ReadOptions",
    "read_articles",
]


def __getattr__(name: str) -> Any:
    # Training and `--help` have no use for the inference runtime.
    if name == "Pipeline":
        from qa_ray.summarize.pipeline import Pipeline

        return Pipeline
    if name in ("read_articles", "ReadOptions"):
        from qa_ray.formats import articles

        return getattr(articles, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
