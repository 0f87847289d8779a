"""Data to train and evaluate on: digests, SQuAD's JSON, or Signal Media's JSON Lines."""

import json
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from qa_ray.errors import InputError, explain
from qa_ray.formats.json_values import Placed, json_values
from qa_ray.records import Digest
from qa_ray.streams import READ_ERRORS, kind_of, open_text, visible_files

_DIGEST = TypeAdapter(Digest)
_KINDS = (".json", ".jsonl", ".ndjson", ".parquet")


def read_corpus(path: Path) -> list[Digest]:
    """Every digest of a file or folder. One wrong record refuses it all, since it would bend a model or a score."""
    files = [file for file in visible_files(path) if kind_of(file) in _KINDS] if path.is_dir() else [path]
    digests: list[Digest] = []
    for place, value in (placed for file in files for placed in _values(file)):
        try:
            if isinstance(value, InputError):
                raise value
            is_squad = isinstance(value, dict) and "data" in value
            digests += map(_digest, _from_squad(value) if is_squad else [value])
        except ValueError as error:
            raise InputError(f"{place}: {error}") from error
    return [digest for digest in digests if digest.error is None]


def _values(path: Path) -> list[Placed]:
    try:
        if kind_of(path) == ".parquet":
            from qa_ray.formats.parquet import read_parquet

            return [(f"{path}:{number}", row) for number, row in enumerate(read_parquet(path), 1)]
        with open_text(path) as stream:
            return list(json_values(stream, str(path), by_line=kind_of(path) != ".json"))
    except (*READ_ERRORS, ValueError) as error:  # Arrow's errors are among these
        raise InputError(f"{path}: {error}") from error


def _digest(record: Any) -> Digest:
    if isinstance(record, dict) and record.get("id") is not None:
        record["id"] = str(record["id"])
    if isinstance(record, dict) and "content" in record:
        record.setdefault("text", record["content"])
    try:
        digest = _DIGEST.validate_json(json.dumps(record))
    except ValidationError as error:
        raise ValueError(explain(error)) from error
    if digest.error is None and not digest.text.strip():
        raise ValueError("no text")
    for pair in digest.pairs:
        if not 0 <= pair.start < pair.end <= len(digest.text) or pair.span.of(digest.text) != pair.answer:
            raise ValueError(f"the answer {pair.answer!r} is not at {pair.start}:{pair.end} of the text")
    return digest


def _from_squad(content: dict[str, Any]) -> list[dict[str, Any]]:
    try:
        return [
            {
                "id": f"{article['title']}/{number}",
                "part_of": str(article["title"]),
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
    pair = {"question": asked["question"].strip(), "answer": answer, "start": start, "end": start + len(answer)}
    return pair | {"other_answers": [other["text"] for other in asked["answers"][1:]]}
