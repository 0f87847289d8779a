"""Step 4: a label for each pair, and a headline."""

from collections.abc import Sequence
from dataclasses import replace

from qa_ray.backends.models import Models
from qa_ray.prompts import headline_prompt, label_prompt
from qa_ray.protocols import Generator
from qa_ray.records import Digest, Pair
from qa_ray.summarize import checks
from qa_ray.summarize.drafts import write
from qa_ray.summarize.labels import is_fair, plain_label
from qa_ray.summarize.step import Step


class SummarizerStep(Step):
    def __init__(self, models: Models) -> None:
        self._labeller = models.generator("labels")
        self._headliner = models.generator("headlines")

    def run(self, digests: list[Digest]) -> list[Digest]:
        return with_headlines(self._headliner, with_labels(self._labeller, digests))


def with_labels(generator: Generator, digests: Sequence[Digest]) -> list[Digest]:
    written = iter(write(generator, [(d, label_prompt(pair)) for d in digests for pair in d.pairs]))

    def labelled(digest: Digest, pair: Pair) -> Pair:
        worded = (draft.text for draft in next(written) if not checks.wording_fault(draft.text, "labels", digest.text))
        fair = next((label for label in worded if is_fair(label, pair.question)), None)
        return replace(pair, label=fair or plain_label(pair.question), drafts=())

    return [replace(digest, pairs=tuple(labelled(digest, pair) for pair in digest.pairs)) for digest in digests]


def with_headlines(generator: Generator, digests: Sequence[Digest]) -> list[Digest]:
    done = []
    written = write(generator, [(digest, headline_prompt(digest.text)) for digest in digests])
    for digest, drafts in zip(digests, written, strict=True):
        headline = next((d.text for d in drafts if not checks.wording_fault(d.text, "headlines", digest.text)), None)
        digest = replace(digest, headline=headline)
        done.append(digest if headline else digest.noting("No headline: every draft strayed from the article's words."))
    return done
