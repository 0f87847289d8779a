"""How to write a question, a label and a headline."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import get_args

from qa_ray.backends.writer import LONGEST_OUTPUT, WriterInputs
from qa_ray.grounding import Vocabulary
from qa_ray.nn.network import IGNORED, Batch, padded
from qa_ray.protocols import WritingTask
from qa_ray.records import Digest
from qa_ray.text import plain
from qa_ray.training.examples import Example, inputs
from qa_ray.training.lessons.writing import exercises

# Titles that tease, ask or name a column, where a digest's headline should state the news.
_NOT_A_STATEMENT = re.compile(r"[?!:|]|\s-+\s|\w{3}\. [A-Z]|^(?:why|how|what|here|the)\b", re.IGNORECASE)


class WriterLesson:
    def __init__(self, base: Path) -> None:
        self._inputs = WriterInputs(base)

    def examples(self, digest: Digest) -> Iterator[Example]:
        for prompt, target in exercises(digest, get_args(WritingTask)):
            faithful = not Vocabulary(f"{prompt.story} {prompt.text}").inventions(target, prompt.task)
            if prompt.task == "headlines":
                faithful = faithful and not _NOT_A_STATEMENT.search(plain(target))
            if len(written := self._inputs.target(target)) <= LONGEST_OUTPUT:
                ids = self._inputs.source(prompt, faithful).ids
                yield Example(prompt.task, ids, written, weight=len(written), loose=not faithful)

    def batch(self, examples: Sequence[Example]) -> Batch:
        return inputs(examples) | {"targets": padded((example.target for example in examples), IGNORED)}
