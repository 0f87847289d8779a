"""Refits the weights of qa_ray/summarize/confidence.py: python benchmarks/calibrate.py

Each row of calibration.csv is a pair that the shipped models wrote: where its answer lies, its features,
and whether it is sound. That judgement is model-labelled.
"""

import csv
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from qa_ray.summarize.confidence import WEIGHTS

FOLDS = 8


def fit(features: np.ndarray, sound: np.ndarray) -> np.ndarray:
    def loss(weights: np.ndarray) -> float:
        logits = features @ weights
        return (np.logaddexp(0, logits) - sound * logits).sum() + 0.15 * weights @ weights

    return minimize(loss, np.zeros(features.shape[1])).x


def main() -> None:
    with Path(__file__).with_name("calibration.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    features = np.array([[float(row[name]) for name in WEIGHTS] for row in rows])
    sound = np.array([int(row["sound"]) for row in rows])
    print({name: round(float(weight), 2) for name, weight in zip(WEIGHTS, fit(features, sound), strict=True)})

    folds = np.unique([row["article"] for row in rows], return_inverse=True)[1] % FOLDS
    scores = np.zeros(len(rows))
    for held_out in (folds == fold for fold in range(FOLDS)):
        scores[held_out] = expit(features[held_out] @ fit(features[~held_out], sound[~held_out]))
    for low, high in ((0, 0.4), (0.4, 0.6), (0.6, 0.75), (0.75, 1)):
        chosen = (low <= scores) & (scores < high)
        print(f"score {low} to {high}: {chosen.sum()} held-out pairs, {sound[chosen].mean():.0%} sound")


if __name__ == "__main__":
    main()
