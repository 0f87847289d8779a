"""What the formats for people show alike."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from qa_ray.records import Digest

_OBEYED = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def inert(text: str) -> str:
    """With a space for each character that a terminal or browser would obey or drop, so that offsets still hold."""
    return _OBEYED.sub(" ", text)


def one_line(text: str) -> str:
    return " ".join(inert(text).split())


def heading(digest: Digest) -> str:
    return next(filter(None, (one_line(name or "") for name in (digest.headline, digest.title, digest.id))), "Untitled")


def remarks(digest: Digest) -> list[str]:
    return [f"Failed: {digest.error}"] if digest.error is not None else [f"Note: {note}" for note in digest.notes]


def only_one(digests: Iterable[Digest]) -> tuple[Digest | None, Iterator[Digest]]:
    """The digest, if there is just one; and all of them, still to be read."""
    opening = list(islice(rest := iter(digests), 2))
    return opening[0] if len(opening) == 1 else None, chain(opening, rest)
