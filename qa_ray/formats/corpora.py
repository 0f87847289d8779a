"""Data to train and evaluate on: digests, or SQuAD's JSON."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from qa_ray.errors import InputError, explain
from qa_ray.formats.streams import kind_of, open_text
from qa_ray.records import Digest

_DIGEST = TypeAdapter(Digest)


def read_corpus(path: Path) -> list[Digest]:
    """Every digest of the file. One wrong record refuses it all, since it would bend a model or a score."""
    try:
        digests = [_digest(record, place) for place, record in _records(path)]
    except (OSError, EOFError, ValueError) as error:
        raise InputError(f"{path}: {error}") from error
    return [digest for digest in digests if digest.error is None]


def _records(path: Path) -> Iterator[tuple[str, Any]]:
    with open_text(path) as stream:
        if kind_of(path) != ".json":
            yield from ((f"line {n}", line) for n, line in enumerate(stream, 1) if line.strip())
            return
        content = json.load(stream)
    if isinstance(content, dict):
        content = _from_squad(content) if "data" in content else [content]
    yield from ((f"record {n}", json.dumps(record)) for n, record in enumerate(content, 1))


def _digest(record: str, place: str) -> Digest:
    try:
        digest = _DIGEST.validate_json(record)
    except ValidationError as error:
        raise ValueError(f"{place}: {explain(error)}") from error
    if digest.error is None and not digest.text.strip():
        raise ValueError(f"{place}: no text")
    for pair in digest.pairs:
        if not pair.answer or pair.start < 0 or pair.span.of(digest.text) != pair.answer:
            raise ValueError(f"{place}: the answer {pair.answer!r} is not at {pair.start}:{pair.end} of the text")
    return digest


def _from_squad(content: dict[str, Any]) -> list[dict[str, Any]]:
    try:
        return [
            {
                "id": f"{article['title']}/{number}",
                "text": paragraph["context"],
                "pairs": [_squad_pair(asked) for asked in paragraph["qas"] if asked["answers"]],
                "unanswered": [asked["question"] for asked in paragraph["qas"] if not asked["answers"]],
            }
            for article in content["data"]
            for number, paragraph in enumerate(article["paragraphs"])
        ]
    except (KeyError, TypeError) as error:
        raise ValueError(f"not in SQuAD's layout ({error!r})") from error


def _squad_pair(asked: dict[str, Any]) -> dict[str, Any]:
    answer, start = asked["answers"][0]["text"], asked["answers"][0]["answer_start"]
    return {"question": asked["question"].strip(), "answer": answer, "start": start, "end": start + len(answer)}
