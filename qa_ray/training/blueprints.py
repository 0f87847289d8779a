"""All that a worker needs to build a recipe's network and lesson. A blueprint travels; they do not."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from qa_ray.backends.bundle import Bundle, Weights
from qa_ray.backends.papers import runtime
from qa_ray.backends.papers.lexicon import Lexicon
from qa_ray.nn.network import Network
from qa_ray.nn.shapes import MapShape, Seq2SeqShape
from qa_ray.records import Digest
from qa_ray.training.examples import Lesson
from qa_ray.training.lessons.embedder import EmbedderLesson
from qa_ray.training.lessons.papers import MapLesson, QANetLesson, Seq2SeqLesson
from qa_ray.training.lessons.proposer import ProposerLesson
from qa_ray.training.lessons.reader import ReaderLesson
from qa_ray.training.lessons.writer import WriterLesson
from qa_ray.training.lexicons import choose_words
from qa_ray.training.recipe import AdapterRecipe, FittedRecipe, PaperRecipe, Recipe

_ADAPTER_LESSONS: dict[str, Callable[[Path], Lesson]] = {
    "query-embedder": EmbedderLesson,
    "span-proposer": ProposerLesson,
    "span-reader": ReaderLesson,
    "writer": WriterLesson,
}


class Blueprint(ABC):
    recipe: Recipe
    dropout = True

    def __init__(self, start: Bundle | None) -> None:
        self.start = start.weights() if start else {}
        self.origin = start.manifest.weights_sha256 if start else ""  # differs if the first weights do

    @abstractmethod
    def lesson(self) -> Lesson: ...

    def network(self) -> Network:
        network = self._untrained()
        if self.start:
            network.load_trained({name: torch.tensor(weight) for name, weight in self.start.items()})
        return network

    @abstractmethod
    def stored(self, trained: dict[str, Tensor]) -> tuple[dict[str, Any], Weights]:
        """The manifest's fields that are particular to this family, and the bundle's weights."""

    @abstractmethod
    def _untrained(self) -> Network: ...


class AdapterBlueprint(Blueprint):
    recipe: AdapterRecipe

    def __init__(self, recipe: AdapterRecipe, start: Bundle | None) -> None:
        super().__init__(start)
        self.recipe, self.dropout = recipe, recipe.dropout
        self._base, _ = recipe.base.fetch()

    def lesson(self) -> Lesson:
        return _ADAPTER_LESSONS[self.recipe.network](self._base.fetch()[1])

    def stored(self, trained: dict[str, Tensor]) -> tuple[dict[str, Any], Weights]:
        """`adapter_strength` of the way from the first weights. A new adapter's B is zero, so its A stays."""
        weights = dict(trained)
        for name, weight in trained.items():
            if self.start or ".lora_B." in name:
                first = torch.tensor(self.start[name]).float() if self.start else torch.zeros_like(weight)
                weights[name] = first.lerp(weight, self.recipe.adapter_strength)
        return {"base": self._base, "rank": self.recipe.rank}, _halved(weights)

    def _untrained(self) -> Network:
        from qa_ray.nn.pretrained import NETWORKS, quieten_transformers  # slow to import

        quieten_transformers()
        return NETWORKS[self.recipe.network](self._base.fetch()[1], self.recipe.rank)


class PaperBlueprint(Blueprint):
    recipe: PaperRecipe

    def __init__(self, recipe: PaperRecipe, start: Bundle | None, data: Sequence[Digest], work: Path) -> None:
        super().__init__(start)
        self.recipe = recipe
        if start:
            inherited = {name: start.manifest.settings[name] for name in ("vocabulary", "vectors", "word_size")}
            self.recipe = recipe.model_copy(update=inherited)
            self._lexicon, self._vectors = (
                Lexicon.unpack(self.start.pop(runtime.WORDS)),
                self.start.pop(runtime.VECTORS),
            )
        else:
            self._lexicon, self._vectors = choose_words(recipe, data, work)
            self.origin = hashlib.sha256(self._vectors.tobytes()).hexdigest()
        answered = sum(len({n for pair in digest.pairs for n in range(pair.start, pair.end)}) for digest in data)
        self._positive_share = min(0.5, answered / max(1, sum(len(digest.text) for digest in data if digest.pairs)))

    def lesson(self) -> Lesson:
        if isinstance(shape := self.recipe.shape, MapShape):
            return MapLesson(shape, self._lexicon, self._positive_share)
        if isinstance(shape, Seq2SeqShape):
            return Seq2SeqLesson(shape, self._lexicon, self.recipe.tasks)
        return QANetLesson(self._lexicon)

    def stored(self, trained: dict[str, Tensor]) -> tuple[dict[str, Any], Weights]:
        return {}, _halved(trained) | {runtime.WORDS: self._lexicon.pack(), runtime.VECTORS: self._vectors}

    def _untrained(self) -> Network:
        return runtime.NETWORKS[self.recipe.network](self.recipe.shape, torch.tensor(self._vectors).float())


def draw_up(recipe: FittedRecipe, start: Bundle | None, data: Sequence[Digest], work: Path) -> Blueprint:
    """Word vectors that are trained on `data` are kept in `work`, for a run that is resumed and for other trials."""
    if isinstance(recipe, AdapterRecipe):
        return AdapterBlueprint(recipe, start)
    return PaperBlueprint(recipe, start, data, work)


def can_begin_from(start: Bundle, recipe: FittedRecipe) -> bool:
    theirs = start.manifest
    if theirs.network != recipe.network:
        return False
    if isinstance(recipe, AdapterRecipe):
        return theirs.rank == recipe.rank and theirs.base == recipe.base.fetch()[0]
    free = {"dropout": 0, "beam_width": 0}
    return bool(theirs.settings["shape"] | free == recipe.shape.model_dump() | free)


def _halved(weights: dict[str, Tensor]) -> Weights:
    return {name: weight.half().numpy() for name, weight in weights.items()}
