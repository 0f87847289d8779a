"""Which examples a run sees, in what order, and which it keeps aside to judge itself on."""

import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from qa_ray.backends.base_models import Base
from qa_ray.errors import InputError
from qa_ray.protocols import Task
from qa_ray.records import Digest
from qa_ray.training.examples import Example, Lesson
from qa_ray.training.fingerprint import fingerprint, text_hash
from qa_ray.training.lessons import LESSONS
from qa_ray.training.recipe import Recipe

_BATCHES_SORTED_TOGETHER = 50


@dataclass(frozen=True)
class Course:
    recipe: Recipe
    base: Base
    base_folder: Path
    lesson: Lesson
    steps: list[list[Example]]
    validation: dict[Task, list[list[Example]]]
    data_fingerprint: str


def plan_course(recipe: Recipe, data: Sequence[Digest], pretraining: Sequence[Digest] = ()) -> Course:
    """One pass over `pretraining`, then the recipe's epochs over `data`. The seed fixes every batch."""
    if recipe.network not in LESSONS:
        raise InputError(f"Unknown network {recipe.network!r}. Choose from: {', '.join(LESSONS)}.")
    base, folder = recipe.base.fetch()
    lesson = LESSONS[recipe.network](folder)
    chance = random.Random(recipe.seed)

    def examples(digests: Iterable[Digest]) -> dict[Task, list[Example]]:
        found = defaultdict(list)
        for example in (example for digest in digests for example in lesson.examples(digest)):
            if example.task in recipe.tasks:
                found[example.task].append(example)
        return found

    kept_aside = validation_texts(data, recipe.validation_share)
    training = examples(digest for digest in data if digest.text not in kept_aside)
    validation = examples(digest for digest in data if digest.text in kept_aside)
    if not training or not validation:
        raise InputError(
            f"Too little to learn {' or '.join(recipe.tasks)} from: the data needs two or more different "
            "articles with pairs (for headlines, with titles; for embeddings, with queries)."
        )

    first = [e for group in examples(d for d in pretraining if d.text not in kept_aside).values() for e in group]
    chance.shuffle(first)
    steps = _batches(first[: recipe.pretraining_examples], recipe.batch_size, chance)
    for _ in range(recipe.epochs):
        drawn = [
            example
            for task, group in training.items()
            for example in group
            if not example.loose or chance.random() < recipe.loose_shares.get(task, 1)
        ]
        steps += _batches(drawn, recipe.batch_size, chance)
    checks = {task: _batches(group, recipe.batch_size, chance) for task, group in validation.items()}
    return Course(recipe, base, folder, lesson, steps, checks, fingerprint([*pretraining, *data]))


def validation_texts(data: Sequence[Digest], share: float) -> set[str]:
    """Whole articles, chosen by their text, so that no copy of one is also trained on."""
    chosen = set()
    for has_pairs in (True, False):
        texts = sorted({digest.text for digest in data if bool(digest.pairs) == has_pairs}, key=text_hash)
        if len(texts) > 1:
            chosen.update(texts[: max(1, int(len(texts) * share))])
    return chosen


def _batches(examples: list[Example], size: int, chance: random.Random) -> list[list[Example]]:
    """Random batches of similar lengths, so that little work goes into padding."""
    chance.shuffle(examples)
    batches = []
    for start in range(0, len(examples), pool := size * _BATCHES_SORTED_TOGETHER):
        ordered = sorted(examples[start : start + pool], key=lambda example: len(example.ids))
        batches += [ordered[index : index + size] for index in range(0, len(ordered), size)]
    chance.shuffle(batches)
    return batches
