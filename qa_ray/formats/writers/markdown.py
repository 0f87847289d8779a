"""Markdown in which no character of the article is markup."""

import re
from collections.abc import Iterable, Iterator

from qa_ray.formats.writers.display import heading, one_line, remarks
from qa_ray.records import Digest

_SYNTAX = re.compile(
    r"[\\`*_\[\]<>#|~$]"
    r"|&(?=#?\w+;)"  # an entity
    r"|^[-+=]|(?<=\d)[.)](?= |$)"  # a list
    r"|:(?=//)|(?<=www)\."  # a bare link
)


def as_markdown(digests: Iterable[Digest]) -> Iterator[str]:
    for number, digest in enumerate(digests):
        parts = [_within("# {}", heading(digest))]
        for pair in digest.pairs:
            answer = f"{_within('*{}:* ', pair.label)}{_within('**{}**', pair.answer)}"
            parts += [_within("## {}", pair.question), answer, _within("> {}", pair.snippet)]
        parts += (_within("*{}*", remark) for remark in remarks(digest))
        yield ("\n" if number else "") + "\n\n".join(filter(None, parts)) + "\n"


def _within(markup: str, text: str) -> str:
    """Nothing for no text, since empty markup would show."""
    line = _SYNTAX.sub(r"\\\g<0>", one_line(text))
    return line and markup.format(line)
