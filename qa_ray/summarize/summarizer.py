"""Step 4: a label for each pair, and a headline."""

from collections.abc import Sequence
from dataclasses import replace

from qa_ray.backends.models import Models
from qa_ray.grounding import vocabulary
from qa_ray.prompts import headline_prompt, label_prompt
from qa_ray.protocols import Generator, Prompt
from qa_ray.records import Digest
from qa_ray.summarize import checks
from qa_ray.summarize.step import Step
from qa_ray.terms import is_function_word
from qa_ray.text import WORD

_SECOND_TRY_DRAFTS = 4


class SummarizerStep(Step):
    def __init__(self, models: Models) -> None:
        self._labeller = models.generator("labels")
        self._headliner = models.generator("headlines")

    def run(self, digests: list[Digest]) -> list[Digest]:
        return with_headlines(self._headliner, with_labels(self._labeller, digests))


def with_labels(generator: Generator, digests: Sequence[Digest]) -> list[Digest]:
    asked = [(digest, label_prompt(pair.question)) for digest in digests for pair in digest.pairs]
    written = _write(generator, asked)
    labels = (label or _key_words(prompt.text) for label, (_, prompt) in zip(written, asked, strict=True))
    return [replace(d, pairs=tuple(replace(pair, label=next(labels)) for pair in d.pairs)) for d in digests]


def with_headlines(generator: Generator, digests: Sequence[Digest]) -> list[Digest]:
    asked = [(digest, headline_prompt(digest.text)) for digest in digests]
    written = _write(generator, asked)
    return [
        replace(digest, headline=headline)
        if headline
        else replace(digest, headline=None).noting("No headline: every draft strayed from the article's words.")
        for digest, headline in zip(digests, written, strict=True)
    ]


def _write(generator: Generator, asked: list[tuple[Digest, Prompt]]) -> list[str | None]:
    """For each prompt, its first draft that passes. A beam search is paid for only where greedy fails."""
    written: list[str | None] = [None] * len(asked)
    for drafts in (1, _SECOND_TRY_DRAFTS):
        todo = [index for index, found in enumerate(written) if found is None]
        for index, found in zip(todo, generator.generate([asked[index][1] for index in todo], drafts), strict=True):
            digest, prompt = asked[index]
            texts = (vocabulary(digest.text).respell(draft.text) for draft in found)
            written[index] = next(
                (text for text in texts if not checks.wording_fault(text, prompt.task, digest.text)), None
            )
    return written


def _key_words(question: str) -> str:
    """A label that cannot invent: the question without its grammar."""
    words = enumerate(WORD.findall(question))
    return " ".join(word for place, word in words if not is_function_word(word, opens=place == 0))
