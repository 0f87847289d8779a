"""Asking the generator, for any of its tasks."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

from qa_ray.grounding import vocabulary
from qa_ray.protocols import Draft, Generator, Prompt
from qa_ray.records import Digest

# A beam search costs little more than a greedy one, since a CPU's time goes on fetching the weights.
_DRAFTS = 3
_MORE_DRAFTS = 8
_NOTHING = Draft("", -math.inf)


def write(generator: Generator, asked: Sequence[tuple[Digest, Prompt]], most: int = _DRAFTS) -> list[list[Draft]]:
    """One or more drafts for each prompt, best first, in the article's spelling and not yet checked."""
    written = generator.generate([replace(prompt, group=id(digest)) for digest, prompt in asked], most)
    return [
        [draft._replace(text=vocabulary(digest.text).respell(draft.text)) for draft in drafts] or [_NOTHING]
        for (digest, _), drafts in zip(asked, written, strict=True)
    ]


def first_to_pass(
    generator: Generator, asked: Sequence[tuple[Digest, Prompt]], passes: Callable[[str, Digest, Prompt], bool]
) -> list[str | None]:
    """Each prompt's best draft that passes. Those that have none get a second, wider search."""
    found: list[str | None] = [None] * len(asked)
    for most in (_DRAFTS, _MORE_DRAFTS):
        todo = [number for number, text in enumerate(found) if text is None]
        for number, drafts in zip(todo, write(generator, [asked[n] for n in todo], most), strict=True):
            found[number] = next((draft.text for draft in drafts if passes(draft.text, *asked[number])), None)
    return found
