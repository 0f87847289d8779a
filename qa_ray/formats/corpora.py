"""Data to train and evaluate on: digests, SQuAD's JSON, or articles in any format, whose titles teach headlines."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from qa_ray.errors import InputError, explain
from qa_ray.formats.articles import read_file
from qa_ray.formats.json_articles import articles_in
from qa_ray.formats.json_values import Placed, json_values
from qa_ray.formats.readers import BY_KIND, UNREAD_KINDS
from qa_ray.formats.reading import DEFAULT_READING, UNDECODED, Content, ReadOptions
from qa_ray.formats.sources import ZIP, File, worth_reading
from qa_ray.records import Article, Digest, Record
from qa_ray.streams import READ_ERRORS, unpacked, visible_files

_DIGEST = TypeAdapter(Digest)
_JSON_KINDS = (".json", ".jsonl", ".ndjson")
_DIGEST_KINDS = (*_JSON_KINDS, ".parquet")
_DIGEST_FIELDS = {"pairs", "error", "unanswered", "attention", "part_of"}


def read_corpus(path: Path, options: ReadOptions = DEFAULT_READING) -> list[Digest]:
    """Every digest of a file or folder.

    One wrong record of JSON or of digests refuses it all, since it would bend a model or a score. A crawl or a
    feed always has pages without an article, so in other formats such a record is counted and left out.
    """
    digests: list[Digest] = []
    left_out: list[str] = []
    for file in _files(path, options):
        if (values := _values(file, options)) is None:
            for record in read_file(file, options):
                try:
                    digests.append(_from_article(record, options))
                except ValueError as error:
                    left_out.append(f"{record.id}: {error}")
        for place, value in values or ():
            try:
                digests += _digests_in(place, value, options)
            except ValueError as error:
                raise InputError(f"{place}: {str(error).removeprefix(f'{place}: ')}") from error
    if left_out and not digests:
        raise InputError(left_out[0])
    if left_out:
        options.say(f"Articles left out: {len(left_out):,}. The first is {left_out[0]}")
    if not digests:
        options.say(f"{path} is empty.")
    return [digest for digest in digests if digest.error is None and digest.text]


def _files(path: Path, options: ReadOptions) -> list[File]:
    """Beside digests, a folder may have a README or a query log, which are no articles."""
    if not path.is_dir():
        return [File.local(path)]
    files = [*map(File.local, visible_files(path))]
    try:
        readable = worth_reading(str(path), files, lambda _: None)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    kinds = {file.kind for file in readable}
    return worth_reading(str(path), files, options.say, [*(kinds.intersection(_DIGEST_KINDS) or kinds)])


def _values(file: File, options: ReadOptions) -> list[Placed] | None:
    """None for a file that can hold only articles."""
    try:
        if file.kind == ".parquet":
            from qa_ray.formats.parquet import holds_digests, read_parquet

            rows = enumerate(read_parquet(path := Path(file.path)), 1)
            return [(f"{file.name}:{number}", row) for number, row in rows] if holds_digests(path) else None
        if file.kind not in _JSON_KINDS and file.kind in (*BY_KIND, *UNREAD_KINDS, ZIP):
            return None
        with file.open() as stream:
            content = Content(file.name, file.kind, unpacked(stream, file.path), options)
            return list(json_values(content, by_line=file.kind != ".json"))
    except (*READ_ERRORS, ValueError) as error:  # Arrow's errors are among these
        raise InputError(f"{file.name}: {error}") from error


def _digests_in(place: str, value: Any, options: ReadOptions) -> Iterator[Digest]:
    # Where there is no "title", a "headline" is an article's title.
    if isinstance(value, dict) and (value.keys() & _DIGEST_FIELDS or value.keys() >= {"text", "title", "headline"}):
        yield _digest(value, options)
    elif isinstance(value, dict) and _is_squad(value):
        yield from _from_squad(value["data"], options)
    else:
        for record in articles_in(place, value, options):
            if isinstance(record, Digest) or record.text or not record.notes:
                # A file's path is no part of the data, or moving it would change what is learned.
                yield replace(_from_article(record, options), id=None if record.id == place else record.id)


def _is_squad(value: dict[str, Any]) -> bool:
    articles = value.get("data")
    return isinstance(articles, list) and any(isinstance(item, dict) and "paragraphs" in item for item in articles)


def _from_article(record: Record, options: ReadOptions) -> Digest:
    if not isinstance(record, Article):
        raise ValueError(record.error)
    return _digest({"id": record.id, "url": record.url, "title": record.title, "text": record.text}, options)


def _digest(record: dict[str, Any], options: ReadOptions) -> Digest:
    if record.get("id") is not None:
        record["id"] = str(record["id"]).encode(errors="replace").decode()  # a path need not be UTF-8
    if "content" in record:
        record.setdefault("text", record["content"])
    if UNDECODED.search(written := json.dumps(record, ensure_ascii=False)):
        raise ValueError(f"It {options.encoding_fault}")
    try:
        digest = _DIGEST.validate_json(written)
    except ValidationError as error:
        raise ValueError(explain(error)) from error
    if digest.error is None and not digest.text.strip() and not digest.notes:
        raise ValueError("no text")
    check_answers(digest)
    return digest


def check_answers(digest: Digest) -> None:
    for pair in digest.pairs:
        if not 0 <= pair.start < pair.end <= len(digest.text) or pair.span.of(digest.text) != pair.answer:
            raise InputError(f"the answer {pair.answer!r} is not at {pair.start}:{pair.end} of the text")


def _from_squad(articles: list[Any], options: ReadOptions) -> Iterator[Digest]:
    for count, article in enumerate(articles, 1):
        place = f"article {count:,}"
        try:
            for number, paragraph in enumerate(article["paragraphs"]):
                place = f"article {count:,}, paragraph {number + 1:,}"
                record = {
                    "id": f"{article['title']}/{number}",
                    "part_of": str(article["title"]),
                    "text": paragraph["context"],
                    "pairs": [_squad_pair(asked) for asked in paragraph["qas"] if asked["answers"]],
                    "unanswered": [asked["question"] for asked in paragraph["qas"] if not asked["answers"]],
                }
                yield _digest(record, options)
        except (KeyError, TypeError, AttributeError) as error:
            raise ValueError(f"{place}: not in SQuAD's layout ({error!r})") from error
        except ValueError as error:
            raise ValueError(f"{place}: {error}") from error


def _squad_pair(asked: dict[str, Any]) -> dict[str, Any]:
    answer, start = asked["answers"][0]["text"], asked["answers"][0]["answer_start"]
    pair = {"question": asked["question"].strip(), "answer": answer, "start": start, "end": start + len(answer)}
    return pair | {"other_answers": [other["text"] for other in asked["answers"][1:]]}
