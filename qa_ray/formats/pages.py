"""The article of a web page."""

import logging
import re
import warnings
from functools import cache
from types import ModuleType

from qa_ray import limits
from qa_ray.errors import InputError
from qa_ray.formats.markup import below_title, text_of
from qa_ray.records import Article

_PAGE_TAG = re.compile(r"<(?:!doctype|html|head|body|title|main|article|nav|footer)[\s>]", re.IGNORECASE)
_CAPTIONS = "//figcaption"


def article_from_html(html: str, *, id: str | None = None, title: str | None = None, url: str | None = None) -> Article:
    """The body of a whole page or of a fragment. `title` and `url`, if given, win over the page's own.

    Raises `InputError` for a page that is over the limit or has no article. Nothing is fetched.
    """
    if len(html) > limits.RECORD_BYTES:
        raise InputError(f"The page is over the limit of {limits.RECORD_BYTES:,} bytes.")
    text, own_title, own_url = _extracted(html) if is_page(html) else (text_of(html), None, None)
    paragraphs = below_title([line for line in map(str.strip, text.split("\n")) if line], own_title or title)
    if not paragraphs:
        raise InputError("No article was found in the page. One that scripts fill in must be saved from a browser.")
    return Article(id=id, text="\n\n".join(paragraphs), title=title or own_title, url=url or own_url)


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
    return (found.text or "", found.title, found.url) if found else ("", None, None)


@cache
def _trafilatura() -> ModuleType:
    with warnings.catch_warnings(action="ignore"):  # of a package for its downloader, which is not used
        import trafilatura
    for name in ("trafilatura", "htmldate", "courlan"):
        logging.getLogger(name).propagate = False  # a page that fails has its own message
    return trafilatura
