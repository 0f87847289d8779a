"""The text of HTML that is all story, as a feed's item or a table's cell has it."""

import html
import re
from typing import NamedTuple

from qa_ray.text import is_same_wording

_INLINE = "a|b|i|u|em|strong|span|font|small|sub|sup|code|cite|time"
_FLOWED = frozenset(["p", "li", "td", "th", "dd", "dt", "h1", "h2", "h3", "h4", "h5", "h6"])
_BLOCKS = _FLOWED - {"td", "th"} | {"div", "br", "hr", "tr", "ul", "ol", "blockquote", "pre", "section", "article"}
_NOT_STORY = frozenset(
    ["head", "script", "style", "noscript", "template", "svg", "iframe", "figcaption", "aside", "nav", "button", "form"]
)
_CAPTION_CLASS = re.compile(r"caption|credit|byline", re.IGNORECASE)
# A lone "<p>" or "</script>" may be what a story is about. Markup closes its elements, or gives them attributes.
_MARKUP = re.compile(
    rf"</(?:{_INLINE}|{'|'.join(sorted(_BLOCKS))})>|<br\s*/?>|<(?:a|img|p|div|span|iframe)\s+[\w-]+=|^\s*<p>",
    re.IGNORECASE,
)
_ENTITY = re.compile(r"&(?:[A-Za-z]\w{1,30}|#\d{1,7}|#[xX][\da-fA-F]{1,6});")
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")


def holds_markup(text: str) -> bool:
    return bool(_MARKUP.search(text))


def without_entities(text: str) -> str:
    """`html.unescape` alone would also find one in "?page=2&copy=1"."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def text_of(fragment: str) -> str:
    """Its paragraphs, with a blank line between them, and without captions or scripts."""
    from lxml import etree

    parser = etree.HTMLParser(target=_Paragraphs(), encoding="utf-8", huge_tree=True)
    return str(etree.fromstring(f"<body>{fragment}".encode(errors="replace"), parser))


def below_title(paragraphs: list[str], title: str | None) -> list[str]:
    """A headline is to be written from the body, so the body must not open with the title."""
    repeats = (n for n, paragraph in enumerate(paragraphs[:3]) if title and is_same_wording(paragraph, title))
    repeat = next(repeats, None) if len(paragraphs) > 1 else None
    return [paragraph for number, paragraph in enumerate(paragraphs) if number != repeat]


class _Open(NamedTuple):
    """What holds for the text within an element."""

    is_story: bool = True
    is_flowed: bool = False


class _Paragraphs:
    """A target for lxml's parser. Outside any <p>, a blank line parts paragraphs, as WordPress has it."""

    def __init__(self) -> None:
        self._open = [_Open()]
        self._pieces: list[str] = []

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        is_aside = tag in _NOT_STORY or "hidden" in attributes or _CAPTION_CLASS.search(attributes.get("class", ""))
        outer = self._open[-1]
        self._open.append(_Open(outer.is_story and not is_aside, outer.is_flowed or tag in _FLOWED))
        self._part(tag)
        if tag == "li":
            self.data("\0")

    def end(self, tag: str) -> None:
        self._part(tag)
        self._open.pop()

    def data(self, text: str) -> None:
        if self._open[-1].is_story:
            self._pieces.append(text.replace("\n", " ") if self._open[-1].is_flowed else text)

    def close(self) -> str:
        # An item's bullet waits for its first words, which may lie in a paragraph of their own.
        text = re.sub(r"\0[\s\0]*+(?=\S)", "- ", "".join(self._pieces).rstrip("\0 \n"))
        paragraphs = (" ".join(paragraph.split()) for paragraph in _BLANK_LINE.split(text.replace("\0", "")))
        return "\n\n".join(filter(None, paragraphs))

    def _part(self, tag: str) -> None:
        self._pieces.append("\n\n" if tag in _BLOCKS else " " if tag in _FLOWED else "")
