"""A file of text is one article."""

from collections.abc import Iterator

from qa_ray import limits
from qa_ray.errors import InputError
from qa_ray.formats.reading import UNDECODED, Content
from qa_ray.records import Article


def read_text(content: Content) -> Iterator[Article]:
    text = content.text().read(limits.ARTICLE_CHARACTERS + 1)  # one character past the limit has it refused
    if undecoded := UNDECODED.search(text):
        line = text.count("\n", 0, undecoded.start()) + 1
        raise InputError(f"Line {line:,} is binary data, or {content.options.encoding_fault}")
    yield Article(id=content.name, text=text, url=content.url)
