"""Asking the generator, for any of its tasks."""

import math
from collections.abc import Sequence
from dataclasses import replace

from qa_ray.grounding import vocabulary
from qa_ray.protocols import Draft, Generator, Prompt
from qa_ray.records import Digest

# A beam search costs little more than a greedy one, since a CPU's time goes on fetching the weights.
_DRAFTS = 3
_NOTHING = Draft("", -math.inf)


def write(generator: Generator, asked: Sequence[tuple[Digest, Prompt]]) -> list[list[Draft]]:
    """One or more drafts for each prompt, best first, in the article's spelling and not yet checked."""
    written = generator.generate([replace(prompt, group=id(digest)) for digest, prompt in asked], _DRAFTS)
    return [
        [draft._replace(text=vocabulary(digest.text).respell(draft.text)) for draft in drafts] or [_NOTHING]
        for (digest, _), drafts in zip(asked, written, strict=True)
    ]
