"""The article of a web page."""

import logging
import re
import warnings
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from types import ModuleType

from qa_ray import limits
from qa_ray.errors import InputError
from qa_ray.formats.markup import body_of, decoded, garbling, text_of
from qa_ray.formats.reading import Content
from qa_ray.furniture import is_pointer
from qa_ray.records import Article, Digest, Record

# Without any of these it is a fragment, all of which is story.
_PAGE_TAG = re.compile(r"<(?:!doctype|html|head|body|title|main|article|nav|footer)[\s>]", re.IGNORECASE)
_TOO_LARGE = f"The page is over the limit of {limits.RECORD_BYTES:,} bytes."
_CAPTIONS = "//figcaption"
_INLINE_LINKS = "//p//span[contains(@class, 'link')]"
_LINE_WRAP = re.compile(r"(?<=\S)[ \t]*+(?:\r\n?|\n)[ \t]*+(?=\S)")
_DEEPEST = "/*" * 255  # where the parser gives up, and says nothing
_TOO_DEEP = "The page's elements are nested too deeply to be read to the end."


def read_page(content: Content) -> Iterator[Record]:
    yield page_record(content.name, content.stream.read(limits.RECORD_BYTES + 1), content.media_type, content.url)


def page_record(name: str, page: bytes, media_type: str, url: str | None) -> Record:
    """`media_type` is the Content-Type that the page came with, if any."""
    if len(page) > limits.RECORD_BYTES:
        return Digest(id=name, error=_TOO_LARGE)
    try:
        article = article_from_html(decoded(page, media_type), id=name, url=url)
    except InputError as error:
        return Digest(id=name, error=str(error))
    return replace(article, notes=article.notes + garbling(article.text))


def article_from_html(html: str, *, id: str | None = None, title: str | None = None, url: str | None = None) -> Article:
    """The body of a whole page or of a fragment. `title` and `url`, if given, win over the page's own.

    Raises `InputError` for a page that is over the limit or has no article. Nothing is fetched.
    """
    if len(html) > limits.RECORD_BYTES:
        raise InputError(_TOO_LARGE)
    found = _extracted(html) if _PAGE_TAG.search(html) else Article(text=text_of(html))
    if not (body := body_of(found.text, found.title or title)):
        raise InputError("No article was found in the page. One that scripts fill in must be saved from a browser.")
    return replace(found, id=id, text=body, title=title or found.title, url=url or found.url)


def _extracted(html: str) -> Article:
    """With a line for each paragraph."""
    html = _LINE_WRAP.sub(" ", html)  # outside a <p>, trafilatura would begin a paragraph at each
    tree = _trafilatura().load_html(html if "<html" in html.lower() else f"<html>{html}</html>")
    if tree is None:
        return Article(text="")
    if tree.xpath("count(//*)") > limits.PAGE_ELEMENTS:
        raise InputError(f"The page is over the limit of {limits.PAGE_ELEMENTS:,} elements.")
    for link in tree.xpath(_INLINE_LINKS):
        del link.attrib["class"]  # or its words would be cut out of their sentence
    found = _trafilatura().bare_extraction(
        tree,
        favor_precision=True,
        include_comments=False,
        with_metadata=True,
        date_extraction_params={"extensive_search": False},
        prune_xpath=_CAPTIONS,
    )
    if not found:
        return Article(text="")
    text = "\n".join(line for line in (found.text or "").split("\n") if not is_pointer(line))
    return Article(text=text, title=found.title, url=found.url, notes=(_TOO_DEEP,) if tree.xpath(_DEEPEST) else ())


@cache
def _trafilatura() -> ModuleType:
    with warnings.catch_warnings(action="ignore"):  # of a package for its downloader, which is not used
        import trafilatura
    for name in ("trafilatura", "htmldate", "courlan"):
        logging.getLogger(name).propagate = False  # a page that fails has its own message
    return trafilatura
