"""Digests to read in a terminal. The words are the same with colour and without."""

import io
from collections.abc import Iterable, Iterator

from rich.console import Console
from rich.text import Text

from qa_ray.formats.writers.display import one_line, remarks
from qa_ray.records import Digest, Pair

_WIDEST, _NARROWEST = 100, 20


def as_text(digests: Iterable[Digest], terminal: Console | None = None) -> Iterator[str]:
    """Plain and of a fixed width, unless it is for a `terminal`."""
    width = max(_NARROWEST, min(_WIDEST, terminal.width)) if terminal else _WIDEST
    is_plain = terminal is None or terminal.no_color
    console = Console(file=io.StringIO(), width=width, force_terminal=True, color_system=None if is_plain else "auto")
    for number, digest in enumerate(digests):
        with console.capture() as printed:
            console.line(2 if number else 0)
            for place, block in enumerate(_blocks(digest)):
                console.line(1 if place else 0)
                for margin, text in block:
                    _print_beside(console, margin, text)
        yield printed.get()


def _blocks(digest: Digest) -> Iterator[list[tuple[str, Text]]]:
    """Each is a few paragraphs, with what stands in their margins."""
    names = [(digest.headline, "bold underline"), (digest.id and f"({digest.id})", "dim")]
    if heading := [("", _styled(name, style)) for name, style in names if name]:
        yield heading
    for rank, pair in enumerate(digest.pairs, 1):
        yield [
            (f"{rank:>2}. ", _styled(pair.question, "bold")),
            ("    > ", _styled(pair.answer, "bold cyan")),
            ("      ", _snippet(pair)),
            ("      ", _styled(" · ".join(filter(None, (pair.label, f"score {pair.score:.2f}"))), "dim")),
        ]
    for remark in remarks(digest):
        yield [("", _styled(remark, "yellow" if digest.error is None else "red"))]


def _snippet(pair: Pair) -> Text:
    return _styled("" if pair.snippet == pair.answer else pair.snippet, "italic")


def _styled(text: str, style: str) -> Text:
    return Text.assemble((one_line(text), style))  # a Text, unlike a string, is never read as rich's markup


def _print_beside(console: Console, margin: str, text: Text) -> None:
    for line in text.wrap(console, console.width - len(margin)) if text else ():
        line.rstrip()
        console.print(Text.assemble((margin, "dim") if margin.strip() else margin, line))
        margin = " " * len(margin)
