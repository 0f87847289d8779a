"""Which words and spans of an article answer readers' questions."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch

from qa_ray.backends.proposer import ProposerInputs, span_ends
from qa_ray.nn.network import IGNORED, Batch
from qa_ray.nn.span_head import LONGEST
from qa_ray.records import Digest
from qa_ray.training.examples import Example, inputs


class ProposerLesson:
    def __init__(self, base: Path) -> None:
        self._inputs = ProposerInputs(base)

    def examples(self, digest: Digest) -> Iterator[Example]:
        if not digest.pairs:
            return
        text, windows = self._inputs(digest.text)
        inside = np.zeros(len(text.words), dtype=np.int8)
        answers = np.zeros((len(text.words), LONGEST), dtype=np.int8)
        for answer in filter(None, (text.words_in(pair.span) for pair in digest.pairs)):
            inside[answer.start : answer.stop] = 1
            if len(answer) <= LONGEST:
                answers[answer.start, len(answer) - 1] = 1
        for window in windows:
            ends, possible = span_ends(text, window.words)
            target = {
                "first": window.first,
                "last": window.last,
                "ends": ends,
                "inside": inside[window.words],
                "answers": np.where(possible, answers[window.words], IGNORED),
            }
            yield Example("attention", window.ids, target, weight=len(window.words))

    def batch(self, examples: Sequence[Example]) -> Batch:
        batch = inputs(examples)
        sizes = np.array([len(example.target["first"]) for example in examples])
        words = {name: np.concatenate([example.target[name] for example in examples]) for name in examples[0].target}
        row_starts = np.repeat(np.arange(len(examples)) * batch["ids"].shape[1], sizes)
        words["first"] += row_starts
        words["last"] += row_starts
        words["ends"] += np.repeat(np.cumsum(sizes) - sizes, sizes)[:, None]
        return batch | {name: torch.from_numpy(values) for name, values in words.items()}
