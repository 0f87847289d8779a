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

_PAGE_TAG = re.compile(r"<(?:!doctype|html|head|body|title|main|article|nav|footer)[\s>]", re.IGNORECASE)
_TOO_LARGE = f"The page is over the limit of {limits.RECORD_BYTES:,} bytes."
_CAPTIONS = "//figcaption"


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
    return replace(article, notes=garbling(article.text))


def article_from_html(html: str, *, id: str | None = None, title: str | None = None, url: str | None = None) -> Article:
    """The body of a whole page or of a fragment. `title` and `url`, if given, win over the page's own.

    Raises `InputError` for a page that is over the limit or has no article. Nothing is fetched.
    """
    if len(html) > limits.RECORD_BYTES:
        raise InputError(_TOO_LARGE)
    text, own_title, own_url = _extracted(html) if is_page(html) else (text_of(html), None, None)
    if not (body := body_of(text, own_title or title)):
        raise InputError("No article was found in the page. One that scripts fill in must be saved from a browser.")
    return Article(id=id, text=body, title=title or own_title, url=url or own_url)


def is_page(html: str) -> bool:
    """Not a mere fragment, all of which is story."""
    return bool(_PAGE_TAG.search(html))


def _extracted(html: str) -> tuple[str, str | None, str | None]:
    """The text, title and URL."""
    found = _trafilatura().bare_extraction(
        html if "<html" in html.lower() else f"<html>{html}</html>",
        favor_precision=True,
        include_comments=False,
        with_metadata=True,
        date_extraction_params={"extensive_search": False},
        prune_xpath=_CAPTIONS,
    )
    if not found:
        return "", None, None
    return "\n".join(line for line in (found.text or "").split("\n") if not is_pointer(line)), found.title, found.url


@cache
def _trafilatura() -> ModuleType:
    with warnings.catch_warnings(action="ignore"):  # of a package for its downloader, which is not used
        import trafilatura
    for name in ("trafilatura", "htmldate", "courlan"):
        logging.getLogger(name).propagate = False  # a page that fails has its own message
    return trafilatura
