"""Which examples a run sees, and in what order. That does not depend on how many workers share them."""

import math
import random
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qa_ray.errors import InputError
from qa_ray.protocols import Task
from qa_ray.records import Digest
from qa_ray.training.blueprints import Blueprint
from qa_ray.training.examples import Example, Lesson
from qa_ray.training.split import Split

_BATCHES_SORTED_TOGETHER = 50
_KEYS_AN_ARTICLE = 1 << 24
_FEWEST_VALIDATIONS = 5  # so that a short run too can stop at its best
_FEWEST_STEPS_BETWEEN = 10


class Card(NamedTuple):
    """What planning needs to know of an example."""

    key: int
    task: Task
    length: int
    weight: int
    loose: bool

    @classmethod
    def of(cls, key: int, example: Example) -> Card:
        return cls(key, example.task, len(example.ids), example.weight, example.loose)


class Step(NamedTuple):
    keys: NDArray[np.int64]
    weight: int  # of all its examples
    epoch: int = 0


@dataclass(frozen=True)
class Course:
    blueprint: Blueprint
    steps: list[Step]
    validation: dict[Task, list[Step]]
    tasks: tuple[Task, ...]  # those of the recipe that the data teaches
    data_fingerprint: str

    @property
    def validate_every(self) -> int:
        often = max(_FEWEST_STEPS_BETWEEN, math.ceil(len(self.steps) / _FEWEST_VALIDATIONS))
        return min(self.blueprint.recipe.validate_every, often)


def numbered(articles: Split) -> list[tuple[int, Digest]]:
    return list(enumerate([*articles.learned_from, *articles.validation]))


def keyed_examples(lesson: Lesson, articles: Iterable[tuple[int, Digest]]) -> Iterator[tuple[int, Example]]:
    for number, digest in articles:
        yield from enumerate(lesson.examples(digest), number * _KEYS_AN_ARTICLE)


def plan_here(blueprint: Blueprint, articles: Split, max_steps: int | None = None) -> tuple[Course, dict[int, Example]]:
    """The arguments of `fit()`, made in this process."""
    examples = dict(keyed_examples(blueprint.lesson(), numbered(articles)))
    return plan_course(blueprint, articles, (Card.of(*both) for both in examples.items()), max_steps), examples


def plan_course(blueprint: Blueprint, articles: Split, cards: Iterable[Card], max_steps: int | None = None) -> Course:
    """One pass over the pretraining articles, then the recipe's epochs. The seed fixes every batch."""
    recipe, chance = blueprint.recipe, random.Random(blueprint.recipe.seed)
    ends = (np.cumsum([len(articles.pretraining), len(articles.training)]) * _KEYS_AN_ARTICLE).tolist()
    parts: list[dict[Task, list[Card]]] = [defaultdict(list) for _ in range(3)]
    for card in sorted(card for card in cards if card.task in recipe.tasks):
        parts[bisect_right(ends, card.key)][card.task].append(card)
    pretraining, training, validation = parts

    first = [card for group in pretraining.values() for card in group]
    chance.shuffle(first)
    steps = _shuffled_steps(first[: recipe.pretraining_examples], recipe.batch_size, chance)
    taught = {card.task for card in first[: recipe.pretraining_examples]}
    for epoch in range(recipe.epochs):
        if max_steps and len(steps) >= max_steps:
            break
        drawn = [
            card
            for task, group in training.items()
            for card in group
            if not card.loose or chance.random() < recipe.loose_shares.get(task, 1)
        ]
        taught |= {card.task for card in drawn}
        steps += [step._replace(epoch=epoch) for step in _shuffled_steps(drawn, recipe.batch_size, chance)]
    if not steps or not validation:
        raise InputError(
            f"Too little to learn {' or '.join(recipe.tasks)} from: the articles gave no usable example to "
            f"{'validate' if steps else 'train'} on. A title that opens its own article is of no use, for instance."
        )
    checks = {task: _steps(group, recipe.batch_size) for task, group in validation.items()}
    tasks = tuple(task for task in recipe.tasks if task in taught)
    return Course(blueprint, steps[:max_steps], checks, tasks, articles.fingerprint)


def _shuffled_steps(cards: list[Card], size: int, chance: random.Random) -> list[Step]:
    chance.shuffle(cards)
    pool = size * _BATCHES_SORTED_TOGETHER
    steps = [step for start in range(0, len(cards), pool) for step in _steps(cards[start : start + pool], size)]
    chance.shuffle(steps)
    return steps


def _steps(cards: Sequence[Card], size: int) -> list[Step]:
    """Batches of similar lengths, so that little work goes into padding."""
    ordered = sorted(cards, key=lambda card: card.length)
    batches = (ordered[start : start + size] for start in range(0, len(ordered), size))
    return [Step(np.array([card.key for card in batch]), sum(card.weight for card in batch)) for batch in batches]
