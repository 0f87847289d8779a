"""The items of RSS, Atom and JSON Feed. Their links are never followed."""

import io
import re
from collections.abc import Iterator
from typing import Any

from qa_ray import limits
from qa_ray.errors import InputError
from qa_ray.formats.markup import clean_title, decoded, garbling, text_of
from qa_ray.formats.reading import Content
from qa_ray.language import foreign_language
from qa_ray.records import Article, Digest, Record

# Old feeds name single characters this way. Any longer entity could be repeated without end.
_LONG_ENTITY = re.compile(r"""<!ENTITY(?!\s+\w+\s+(["'])(?:&#\w{1,7};|[^&%"']{0,8})\1\s*>)""")
_ITEM_TAG = re.compile(r"<(/?)(?:\w+:)?(?:item|entry)[\s>]")
_FEED_END = re.compile(r"</(?:\w+:)?(?:rss|feed|rdf)\s*>", re.IGNORECASE)
_BREAKS_OFF = re.compile(
    r"(?:(?:…|\.\.\.)[\])]?|(?:continue reading|keep reading|read (?:more|on|the (?:full|rest)))\b.{0,120})\s*"
    r"(?:The post .{1,400} first (?:appeared )?on .{1,100})?$",
    re.IGNORECASE,
)
_SHORTEST_STORY, _SHORTEST_SUMMARY = 50, 100  # words; a feed's `description` may be either a summary or the story
_TEASER = "The feed seems to give only a teaser. For the whole article, summarize its URL."
_BARE = "No pairs or headline: the feed gives no text for this item. Summarize its URL."


def read_feed(content: Content) -> Iterator[Record]:
    import feedparser

    if len(document := content.stream.read(limits.FEED_BYTES + 1)) > limits.FEED_BYTES:
        raise InputError(f"The feed is over the limit of {limits.FEED_BYTES:,} bytes.")
    if not (source := decoded(document, content.media_type).strip()):
        return
    if _LONG_ENTITY.search(source):
        raise InputError("The feed declares XML entities, which could expand past the limits or name other files.")
    # It is given a stream, since it would open a string that is a path or a URL.
    feed = feedparser.parse(
        io.BytesIO(_for_feedparser(source)),
        response_headers={"content-type": "application/xml; charset=utf-8"},
        sanitize_html=False,
        resolve_relative_uris=False,
    )
    if not feed.entries:
        raise InputError("The feed has no items." if feed.get("version") else "This is not an RSS or Atom feed.")
    is_cut = feed.bozo and not _FEED_END.search(source)
    whole = len(feed.entries) - bool(is_cut and _ITEM_TAG.findall(source)[-1:] == [""])
    yield from (_entry(f"{content.name}:{number}", entry) for number, entry in enumerate(feed.entries[:whole], 1))
    if is_cut:
        yield Digest(id=f"{content.name}:{whole + 1}", error="The feed is cut short here.")


def _for_feedparser(source: str) -> bytes:
    # It would take a picture's caption for the item's own text.
    source = re.sub(r"(</?media:)(description|title)\b", r"\1other-\2", source)
    # Its search for a DOCTYPE takes time with the square of the blank lines before the first element.
    prolog = root.start() if (root := re.search(r"<\w", source, re.ASCII)) else len(source)
    return (re.sub(r"\n\s+", "\n", source[:prolog]) + source[prolog:]).encode()


def _entry(place: str, entry: Any) -> Article:
    def text(part: Any) -> str:
        return text_of(part.value) if "html" in part.type else str(part.value) if "text" in part.type else ""

    body = max(map(text, entry.get("content", [])), key=len, default="")
    summary = text(entry.summary_detail) if "summary_detail" in entry else ""
    title = " ".join(text(entry.title_detail).split()) if "title_detail" in entry else ""
    url = entry.get("feedburner_origlink") or entry.get("link")
    return _article(entry.get("id") or place, clean_title(title), url, body, summary)


def json_feed_item(place: str, item: dict[str, Any]) -> Article:
    given = {name: value for name, value in item.items() if isinstance(value, str)}
    body = text_of(given.get("content_html", "")) or given.get("content_text", "")
    name = str(item["id"]) if isinstance(item.get("id"), str | int) else place
    return _article(name, clean_title(given.get("title", "")), given.get("url"), body, given.get("summary", ""))


def _article(name: str, title: str, url: str | None, body: str, summary: str) -> Article:
    text, shortest = (body, _SHORTEST_STORY) if len(body) >= len(summary) else (summary, _SHORTEST_SUMMARY)
    notes: tuple[str, ...] = ()
    if not (text := text.strip()):
        language = foreign_language(title)
        notes = (_BARE, f"Its title seems to be in {language}.") if language else (_BARE,)
    elif len(text.split()) < shortest or _BREAKS_OFF.search(text[-700:]):
        notes = (_TEASER,)
    return Article(id=name, text=text, title=title or None, url=url or None, notes=notes + garbling(text))
