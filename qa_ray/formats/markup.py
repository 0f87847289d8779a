"""The text of HTML that is all story, as a feed's item or a table's cell has it."""

import html
import re
from typing import NamedTuple

from qa_ray.text import is_same_wording, paragraphs

_INLINE = "a|b|i|u|em|strong|span|font|small|sub|sup|code|cite|time"
_HEADINGS = frozenset(f"h{level}" for level in range(1, 7))
_BLOCKS = _HEADINGS | {"p", "li", "dd", "dt", "div", "hr", "tr", "ul", "ol", "blockquote", "pre", "section", "article"}
_PARTINGS = dict.fromkeys(_BLOCKS, "\n\n") | {"td": " ", "th": " "}
_NOT_STORY = frozenset(
    ["head", "script", "style", "noscript", "template", "svg", "iframe", "figcaption", "aside", "nav", "button", "form"]
)
_CAPTION_CLASS = re.compile(r"caption|byline|credits?(?![a-z-])", re.IGNORECASE)  # not "tag-credit-unions"
_CAPTION_SHORTCODE = re.compile(r"\[caption\b[^\[\]]*+\][^\[]*+\[/caption\]")  # in WordPress's exports
# A lone "<p>" or "</script>" may be what a story is about. Markup closes its elements, or gives them attributes.
_MARKUP = re.compile(
    rf"</(?:{_INLINE}|{'|'.join(sorted(_BLOCKS))})>|<br\s*/?>|<(?:a|img|p|div|span|iframe)\s+[\w-]+=|^\s*<p>",
    re.IGNORECASE,
)
_ENTITY = re.compile(r"&(?:[A-Za-z]\w{1,30}|#\d{1,7}|#[xX][\da-fA-F]{1,6});")


def decoded(document: bytes, media_type: str) -> str:
    """HTML or XML, in the encoding that a browser would choose."""
    from w3lib.encoding import html_to_unicode

    return html_to_unicode(media_type or None, document)[1]


def garbling(text: str) -> tuple[str, ...]:
    """A note, if `decoded` had to replace any of the text."""
    lost = text.count("\ufffd")
    return (f"Characters lost, since they are not in the declared encoding: {lost:,}.",) if lost else ()


def holds_markup(text: str) -> bool:
    return bool(_MARKUP.search(text))


def without_entities(text: str) -> str:
    """`html.unescape` alone would also find one in "?page=2&copy=1"."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def text_of(fragment: str) -> str:
    """Its paragraphs, with a blank line between them, and without captions or scripts."""
    from lxml import etree

    fragment = _CAPTION_SHORTCODE.sub("\n\n", fragment)
    parser = etree.HTMLParser(target=_Paragraphs(), encoding="utf-8", huge_tree=True)
    return str(etree.fromstring(f"<body>{fragment}".encode(errors="replace"), parser))


def body_of(text: str, title: str | None) -> str:
    """Each line as a paragraph. A headline is to be written from the body, so that must not open with the title."""
    lines = [line for line in map(str.strip, text.split("\n")) if line]
    repeats = (number for number, line in enumerate(lines[:3]) if title and is_same_wording(line, title))
    repeat = next(repeats, None) if len(lines) > 1 else None
    return "\n\n".join(line for number, line in enumerate(lines) if number != repeat)


def clean_title(title: str) -> str:
    return " ".join(text_of(title).split()) if holds_markup(title) else without_entities(title)


class _Open(NamedTuple):
    """What holds for the text within an element."""

    is_story: bool = True
    is_flowed: bool = False


class _Paragraphs:
    """A target for lxml's parser. Outside any block, line breaks count as in plain text, as WordPress has it."""

    def __init__(self) -> None:
        self._open = [_Open()]
        self._pieces: list[str] = []

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        is_aside = tag in _NOT_STORY or "hidden" in attributes or _CAPTION_CLASS.search(attributes.get("class", ""))
        outer = self._open[-1]
        self._open.append(_Open(outer.is_story and not is_aside, tag != "pre" and (outer.is_flowed or tag in _BLOCKS)))
        self._pieces.append("\n" if tag == "br" else _PARTINGS.get(tag, ""))
        if tag == "li":
            self.data("\0")

    def end(self, tag: str) -> None:
        self._pieces.append(_PARTINGS.get(tag, ""))
        self._open.pop()

    def data(self, text: str) -> None:
        if self._open[-1].is_story:
            self._pieces.append(text.replace("\n", " ") if self._open[-1].is_flowed else text)

    def close(self) -> str:
        # An item's bullet waits for its first words, which may lie in a paragraph of their own.
        text = re.sub(r"\0[\s\0]*+(\S?)", lambda item: item[1] and f"- {item[1]}", "".join(self._pieces))
        return "\n\n".join(" ".join(paragraph.of(text).split()) for paragraph in paragraphs(text))
