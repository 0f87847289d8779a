"""Questions, labels or headlines, from the papers' encoder-decoder."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from torch import Tensor

from qa_ray.backends.bundle import Bundle
from qa_ray.backends.papers.lexicon import SPECIAL, Lexicon, forms_of, joined
from qa_ray.backends.papers.runtime import Loaded
from qa_ray.backends.papers.tagger import tag_ids
from qa_ray.casing import casing
from qa_ray.nn.network import Batch, padded
from qa_ray.nn.shapes import END, PAD, SEPARATOR, UNKNOWN, Seq2SeqShape
from qa_ray.protocols import Draft, Prompt
from qa_ray.text import sentence_around

_HOPELESS = -100  # the score of a beam that had nothing left to choose, in a vocabulary smaller than the beam


class Source(NamedTuple):
    ids: list[int]
    output_ids: list[int]  # what to write to copy each word
    tags: list[int]
    in_answer: list[int]


class Seq2SeqInputs:
    """Prompts and targets as ids, in training and in use."""

    def __init__(self, shape: Seq2SeqShape, lexicon: Lexicon) -> None:
        self._shape, self._lexicon = shape, lexicon
        self._generated = min(shape.output_words, len(lexicon.words))

    def source(self, prompt: Prompt) -> tuple[Source, list[str]]:
        """The network's input, and its words."""
        forms, answer = _shown(prompt)
        start = max(0, min(answer.start - self._shape.longest_input // 2, len(forms) - self._shape.longest_input))
        kept = slice(start, start + self._shape.longest_input)
        tags, in_answer = tag_ids(forms, self._shape.pos_tags), [int(place in answer) for place in range(len(forms))]
        words = [form.lower() for form in forms[kept]]
        return Source(self._lexicon.ids(words), self._output_ids(words, words), tags[kept], in_answer[kept]), words

    def target(self, text: str, source: list[str]) -> tuple[list[int], list[int]]:
        """Its words as the decoder reads them back, and as it writes them."""
        words = [form.lower() for form in forms_of(text)][: self._shape.longest_output]
        return self._lexicon.ids(words), self._output_ids(words, source if self._shape.copying else [])

    def text(self, output: list[int], source: list[str]) -> str:
        written = takewhile(lambda token: token != END, output)
        return joined(self._lexicon.words[n] if n < self._generated else source[n - self._generated] for n in written)

    @staticmethod
    def batch(sources: Sequence[Source]) -> Batch:
        return {name: padded(rows, PAD) for name, rows in zip(Source._fields, zip(*sources, strict=True), strict=True)}

    def _output_ids(self, words: list[str], source: list[str]) -> list[int]:
        copies = {word: self._generated + place for place, word in reversed(list(enumerate(source)))}
        return [
            known if UNKNOWN != known < self._generated else copies.get(word, UNKNOWN)
            for word, known in zip(words, self._lexicon.ids(words), strict=True)
        ]


def _shown(prompt: Prompt) -> tuple[list[str], range]:
    """The answer's sentence, a cluster of questions joined by <s>, or an opening; and where any answer lies."""
    text, answer = prompt.text, prompt.answer
    if answer:
        sentence = sentence_around(text, answer)
        before, inside = forms_of(text[sentence.start : answer.start]), forms_of(answer.of(text))
        forms, place = [*before, *inside, *forms_of(text[answer.end : sentence.end])], len(before)
        return forms or ["?"], range(place, place + len(inside))
    parts = [question.rstrip("? ") for question in prompt.paraphrases] or [text.rstrip("? ")]
    return [form for part in parts for form in (SPECIAL[SEPARATOR], *forms_of(part))][1:] or ["?"], range(0)


class RecurrentWriter:
    def __init__(self, bundle: Bundle, threads: int) -> None:
        self._model = Loaded[Source](bundle, threads)
        self._inputs = Seq2SeqInputs(self._model.shape, self._model.lexicon)

    def generate(self, prompts: Sequence[Prompt], drafts: int) -> list[list[Draft]]:
        def search(**source: Tensor) -> Iterator[list[tuple[list[int], float]]]:
            outputs, scores = self._model.network.search(max(drafts, self._model.shape.beam_width), **source)
            for beams in zip(outputs.tolist(), scores.tolist(), strict=True):
                yield [beam for beam in zip(*beams, strict=True) if beam[0][0] != END and beam[1] > _HOPELESS][:drafts]

        read = [self._inputs.source(prompt) for prompt in prompts]
        found = self._model.run([source for source, _ in read], lambda s: len(s.ids), Seq2SeqInputs.batch, search)
        return [
            [Draft(_cased(self._inputs.text(output, words), prompt), score) for output, score in beams]
            for prompt, (_, words), beams in zip(prompts, read, found, strict=True)
        ]


def _cased(text: str, prompt: Prompt) -> str:
    """The papers' models write in lower case."""
    text = casing(f"{prompt.story}\n\n{prompt.text}").restore(text)
    return text if prompt.task == "labels" else text[:1].upper() + text[1:]
