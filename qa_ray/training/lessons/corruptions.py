"""Good questions spoiled in the ways that the generator errs, for the reader to learn to refuse.

Each borrows from the passage, so that the reader cannot tell by an unfamiliar word.
"""

import random
import re

from qa_ray.records import Digest, Pair
from qa_ray.terms import FUNCTION_WORDS, content_stems

_NAME = re.compile(r"(?<=[a-z,] )(?!\w+day\b)[A-Z][\w-]+(?: [A-Z][\w-]+)*")
_PLURAL = re.compile(r"(?<= )[a-z]{3,}[^\Wsu]s\b")
_NOUN = re.compile(r"(?<=\bthe )[a-z]{4,}\b")


def corrupted(pair: Pair, digest: Digest, passage: str, chance: random.Random) -> str | None:
    """The pair's question with a name, a noun or its second half swapped for another."""
    ways = [
        _swapped(_NAME, pair, passage, chance),
        _swapped(chance.choice((_PLURAL, _NOUN)), pair, passage, chance),
        _spliced(pair, digest, chance),
    ]
    return chance.choice([way for way in ways if way] or [""]) or None


def _swapped(kind: re.Pattern[str], pair: Pair, passage: str, chance: random.Random) -> str | None:
    used = content_stems(f"{pair.question} {pair.answer}")
    others = [word for word in kind.findall(passage) if word not in FUNCTION_WORDS and not content_stems(word) & used]
    found = next((match for match in kind.finditer(pair.question) if match[0] not in FUNCTION_WORDS), None)
    if not others or not found:
        return None
    return f"{pair.question[: found.start()]}{chance.choice(others)}{pair.question[found.end() :]}"


def _spliced(pair: Pair, digest: Digest, chance: random.Random) -> str | None:
    """Two questions run together at a small word that they share."""
    ours = pair.question.split()
    splices = [
        " ".join(ours[:cut] + theirs[theirs.index(ours[cut], 2) :])
        for theirs in (other.question.split() for other in digest.pairs if other is not pair)
        for cut in range(3, len(ours) - 2)
        if ours[cut] in FUNCTION_WORDS and ours[cut] in theirs[2:]
    ]
    asked = content_stems(pair.question)
    # Both halves must matter, or the splice may be a fair question still.
    changed = [s for s in splices if len(content_stems(s) - asked) > 1 and len(asked - content_stems(s)) > 1]
    return chance.choice(changed) if changed else None
