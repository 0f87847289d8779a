"""schema.org's FAQPage, as JSON-LD that can be pasted into a script element."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from qa_ray.formats.writers.display import one_line, only_one
from qa_ray.formats.writers.json_text import escaped, json_array, json_value
from qa_ray.records import Digest, Pair

_MARKUP = re.compile("[<>&]")


def as_json_ld(digests: Iterable[Digest]) -> Iterator[str]:
    """An object for one article, and otherwise an array of those that did not fail."""
    only, digests = only_one(digests)
    if only and only.error is None:
        pieces: Iterable[str] = [json_value(_page(only), indent=2) + "\n"]
    else:
        pieces = json_array(_page(digest) for digest in digests if digest.error is None)
    yield from (escaped(_MARKUP, piece) for piece in pieces)


def _page(digest: Digest) -> dict[str, Any]:
    about = {"identifier": digest.id, "url": digest.url, "name": digest.title, "headline": digest.headline}
    return {
        "@context": "https://schema.org",
        "@type": "FAQPage",
        **{name: value for name, value in about.items() if value},
        "mainEntity": [_question(pair) for pair in digest.pairs],
    }


def _question(pair: Pair) -> dict[str, Any]:
    # The whole sentence: read far from its article, a bare answer would lose its "police allege".
    answer = {"@type": "Answer", "text": one_line(pair.snippet or pair.answer)}
    return {"@type": "Question", "name": one_line(pair.question), "acceptedAnswer": answer}
