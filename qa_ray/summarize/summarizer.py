"""Step 4: a label for each pair, and a headline."""

from collections.abc import Sequence
from dataclasses import replace

from qa_ray.backends.models import Models
from qa_ray.prompts import headline_prompt, label_prompt
from qa_ray.protocols import Generator, Prompt
from qa_ray.records import Digest, Pair
from qa_ray.summarize import checks
from qa_ray.summarize.drafts import first_to_pass
from qa_ray.summarize.labels import is_fair, plain_label
from qa_ray.summarize.step import Step


class SummarizerStep(Step):
    def __init__(self, models: Models) -> None:
        self._labeller = models.generator("labels")
        self._headliner = models.generator("headlines")

    def run(self, digests: list[Digest]) -> list[Digest]:
        return with_headlines(self._headliner, with_labels(self._labeller, digests))


def with_labels(generator: Generator, digests: Sequence[Digest]) -> list[Digest]:
    def passes(label: str, digest: Digest, prompt: Prompt) -> bool:
        return not checks.wording_fault(label, "labels", digest.text) and is_fair(label, prompt.text)

    labels = iter(first_to_pass(generator, [(d, label_prompt(pair)) for d in digests for pair in d.pairs], passes))

    def labelled(pair: Pair) -> Pair:
        return replace(pair, label=next(labels) or plain_label(pair.question), drafts=())

    return [replace(digest, pairs=tuple(map(labelled, digest.pairs))) for digest in digests]


def with_headlines(generator: Generator, digests: Sequence[Digest]) -> list[Digest]:
    def passes(headline: str, digest: Digest, _: Prompt) -> bool:
        return not checks.headline_fault(headline, digest.text)

    headlines = first_to_pass(generator, [(digest, headline_prompt(digest.text)) for digest in digests], passes)
    done = (replace(digest, headline=headline) for digest, headline in zip(digests, headlines, strict=True))
    return [d if d.headline else d.noting("No headline: every draft strayed from the article.") for d in done]
