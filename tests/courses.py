"""Small recipes and data, to train on in seconds."""

import re
from dataclasses import replace

from qa_ray.training.blueprints import draw_up
from qa_ray.training.course import plan_here
from qa_ray.training.recipe import changed, load_recipe
from qa_ray.training.split import split

SMALL_SHAPE = {"hidden": 32, "dropout": 0, "tuned_words": 1000}
SMALL_PAPER = {"vectors": "random", "word_size": 24, "learning_rate": 0.01, "shape": SMALL_SHAPE}


def with_queries(digests):
    """As if mined. The headline becomes a title that the article does not repeat."""
    return [
        replace(
            digest,
            attention=None,
            headline=None,
            title=f"{digest.headline} at last",
            pairs=tuple(replace(p, queries=(re.sub(r"\?", "", p.question.lower()), p.label)) for p in digest.pairs),
        )
        for digest in digests
    ]


def small_course(task, digests, work, config="default", start=None, max_steps=None, **changes):
    small = {"rank": 4} if config == "default" else SMALL_PAPER
    settings = changed(small | {"epochs": 4, "batch_size": 2, "validate_every": 2, "patience": None}, changes)
    recipe = load_recipe(task, config, **settings)
    articles = split(task, digests, [], recipe.validation_share)
    return plan_here(draw_up(recipe, start, articles.learned_from, work), articles, max_steps)
