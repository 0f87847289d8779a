"""Digests as text. Each writer yields its output piece by piece, as the digests arrive."""

import json
import re
import textwrap
from collections.abc import Callable, Iterable, Iterator

from qa_ray.records import Digest, Pair

_WIDTH = 100
_MARKDOWN_SYNTAX = re.compile(r"[\\`*_\[\]<>#|~$]|&(?=#?\w+;)|^[-+=]|(?<=\d)[.)](?= |$)")


def one_line(text: str) -> str:
    """Without line breaks, or characters that a terminal would obey."""
    return " ".join(re.sub("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]", " ", text).split())


def as_json_lines(digests: Iterable[Digest]) -> Iterator[str]:
    return (_json(digest) + "\n" for digest in digests)


def as_json(digests: Iterable[Digest]) -> Iterator[str]:
    yield "["
    for number, digest in enumerate(digests):
        yield (",\n" if number else "\n") + textwrap.indent(_json(digest, indent=2), "  ")
    yield "\n]\n"


def as_text(digests: Iterable[Digest]) -> Iterator[str]:
    def block(text: str, indent: str = "", hanging: str = "") -> str:
        return textwrap.fill(one_line(text), _WIDTH, initial_indent=indent, subsequent_indent=hanging or indent)

    for number, digest in enumerate(digests):
        heading = [block(line) for line in (digest.headline, digest.id and f"({digest.id})") if line]
        parts = ["\n".join(heading)] if heading else []
        for rank, pair in enumerate(digest.pairs, 1):
            lines = [
                block(pair.question, f"{rank:>2}. ", "    "),
                block(pair.answer, "    > ", "      "),
                block(f"{pair.label} · score {pair.score:.2f}", "    "),
            ]
            parts.append("\n".join(lines))
        parts += map(block, _remarks(digest))
        yield ("\n\n" if number else "") + "\n\n".join(parts) + "\n"


def as_markdown(digests: Iterable[Digest]) -> Iterator[str]:
    for number, digest in enumerate(digests):
        parts = [f"# {_markdown(digest.headline or digest.title or digest.id or 'Untitled')}"]
        for pair in digest.pairs:
            parts += [f"## {_markdown(pair.question)}", f"*{_markdown(pair.label)}:* **{_markdown(pair.answer)}**"]
            parts += _quoted_snippet(pair)
        parts += (f"*{_markdown(remark)}*" for remark in _remarks(digest))
        yield ("\n" if number else "") + "\n\n".join(parts) + "\n"


def _json(digest: Digest, indent: int | None = None) -> str:
    # Escape what is not UTF-8, and what some line readers take for a line's end.
    written = json.dumps(digest.to_dict(), ensure_ascii=False, indent=indent)
    return re.sub("[\x7f-\x9f\u2028\u2029\ud800-\udfff]", lambda match: f"\\u{ord(match[0]):04x}", written)


def _remarks(digest: Digest) -> list[str]:
    return [f"Failed: {digest.error}"] if digest.error is not None else [f"Note: {note}" for note in digest.notes]


def _quoted_snippet(pair: Pair) -> list[str]:
    return [f"> {_markdown(pair.snippet)}"] if pair.snippet else []


def _markdown(text: str) -> str:
    return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", one_line(text))


WRITERS: dict[str, Callable[[Iterable[Digest]], Iterator[str]]] = {
    "text": as_text,
    "json": as_json,
    "jsonl": as_json_lines,
    "markdown": as_markdown,
}
