"""A pair's score: the chance that an editor would find it sound."""

import math

from qa_ray.protocols import Draft
from qa_ray.summarize.kinds import kind_of

# A logistic regression on model-labelled pairs. benchmarks/calibrate.py remakes it.
WEIGHTS = {"bias": 1.32, "fluency": 2.59, "total_fluency": 2.78, "agreement": 0.14, "asks_why_or_how": -0.48}


def features(question: Draft, agreement: float) -> dict[str, float]:
    """`agreement` is the share of the reader's probability that fell on the answer."""
    words = question.text.split()
    agreement = min(max(agreement, 0.001), 0.999)
    return {
        "bias": 1.0,
        "fluency": question.score,
        "total_fluency": question.score * len(words) / 10,
        "agreement": math.log(agreement / (1 - agreement)),
        "asks_why_or_how": float(kind_of(question.text) in ("reason", "manner")),
    }


def chance_sound(question: Draft, agreement: float) -> float:
    logit = sum(WEIGHTS[name] * value for name, value in features(question, agreement).items())
    return round(1 / (1 + math.exp(-logit)), 3)
