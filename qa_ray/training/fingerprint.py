"""Telling one body of training data from another."""

import hashlib
from collections.abc import Iterable

from qa_ray.records import Digest


def fingerprint(digests: Iterable[Digest]) -> str:
    return text_hash("".join(text_hash(repr(digest.to_dict())) for digest in digests))


def text_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()
