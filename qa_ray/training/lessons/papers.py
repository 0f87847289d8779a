"""The lessons of the papers' networks, which take the data as it comes."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import torch

from qa_ray.backends.papers.lexicon import Lexicon
from qa_ray.backends.papers.mapper import MapInputs, MapRow
from qa_ray.backends.papers.reader import QANetInputs, Reading
from qa_ray.backends.papers.writer import Seq2SeqInputs
from qa_ray.nn.network import IGNORED, Batch, padded
from qa_ray.nn.shapes import END, PAD, START, MapShape, Seq2SeqShape
from qa_ray.protocols import Task
from qa_ray.records import Digest
from qa_ray.training.examples import Example
from qa_ray.training.lessons.reader import answer_bounds
from qa_ray.training.lessons.writing import exercises


class MapLesson:
    def __init__(self, shape: MapShape, lexicon: Lexicon, positive_share: float) -> None:
        self._inputs, self._positive_share = MapInputs(shape, lexicon), positive_share

    def examples(self, digest: Digest) -> Iterator[Example]:
        if not digest.pairs:
            return
        text, rows = self._inputs(digest.text)
        attended = [0] * len(text.ids)
        for answer in filter(None, (text.words_in(pair.span) for pair in digest.pairs)):
            for token in range(text.first[answer[0]], text.last[answer[-1]] + 1):
                attended[token] = 1
        for row in rows:
            yield Example("attention", row.ids, (row.tags, attended[: len(row.ids)]), weight=len(row.ids))
            del attended[: len(row.ids)]

    def batch(self, examples: Sequence[Example]) -> Batch:
        return MapInputs.batch([MapRow(example.ids, example.target[0]) for example in examples]) | {
            "attended": padded((example.target[1] for example in examples), 0),
            "positive_share": torch.tensor(self._positive_share),
        }


class Seq2SeqLesson:
    def __init__(self, shape: Seq2SeqShape, lexicon: Lexicon, tasks: Collection[Task]) -> None:
        self._inputs, self._tasks = Seq2SeqInputs(shape, lexicon), tasks

    def examples(self, digest: Digest) -> Iterator[Example]:
        for prompt, text in exercises(digest, self._tasks):
            # A generated pair's cluster is of well-formed questions, so its question is learned from too.
            for shown in dict.fromkeys([prompt, replace(prompt, paraphrases=())]):
                source, words = self._inputs.source(shown)
                read, written = self._inputs.target(text, words)
                yield Example(prompt.task, source.ids, (source, read, written), weight=len(written) + 1)

    def batch(self, examples: Sequence[Example]) -> Batch:
        sources, read, written = zip(*(example.target for example in examples), strict=True)
        return Seq2SeqInputs.batch(sources) | {
            "previous": padded(([START, *ids] for ids in read), PAD),
            "targets": padded(([*ids, END] for ids in written), IGNORED),
        }


class QANetLesson:
    def __init__(self, lexicon: Lexicon) -> None:
        self._inputs = QANetInputs(lexicon)

    def examples(self, digest: Digest) -> Iterator[Example]:
        text, windows = self._inputs.passage(digest.text)
        asked = [(q, text.words_in(pair.span)) for pair in digest.pairs for q in (pair.question, *pair.queries[:3])]
        for question, answer in (*asked, *((question, range(0)) for question in digest.unanswered or ())):
            for window, spelt in windows:
                if bounds := answer_bounds(window, answer):
                    yield Example("answers", window.ids, (Reading(spelt, self._inputs.question(question)), bounds))

    def batch(self, examples: Sequence[Example]) -> Batch:
        readings, bounds = zip(*(example.target for example in examples), strict=True)
        return self._inputs.batch(readings) | {"bounds": torch.tensor(bounds)}
