"""A file of Markdown is one article, read as it would be shown."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from qa_ray import limits
from qa_ray.errors import InputError
from qa_ray.formats.markup import body_of, text_of
from qa_ray.formats.plain_text import read_text
from qa_ray.formats.reading import Content
from qa_ray.records import Article

# As static site generators have it: YAML between "---", or TOML between "+++".
_FRONT_MATTER = re.compile(r"\s*(---|\+\+\+)[ \t]*\n(\s*(?:#.*\n)*[\w-]+ *[:=](?s:.*?))^\1[ \t]*$", re.MULTILINE)
_UNMARKED = {"paragraph_open", "paragraph_close", "text", "softbreak"}


def read_markdown(content: Content) -> Iterator[Article]:
    for article in read_text(content):
        yield article if len(article.text) > limits.ARTICLE_CHARACTERS else _rendered(article)


def _rendered(article: Article) -> Article:
    from markdown_it import MarkdownIt

    source, settings = re.sub(r"\r\n?", "\n", article.text).replace("\xa0", " "), {}
    if front := _FRONT_MATTER.match(source):
        source, settings = source[front.end() :], _settings(front[1], front[2])
    markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    tokens = markdown.parse(source)
    if not front and all(part.type in _UNMARKED for token in tokens for part in token.children or [token]):
        return article
    title, url = (value if isinstance(value := settings.get(name), str) else None for name in ("title", "url"))
    if not title and (heading := next((n for n, token in enumerate(tokens) if token.tag == "h1"), None)) is not None:
        title = text_of(markdown.renderInline(tokens[heading + 1].content)) or None
    text = text_of(markdown.renderer.render(tokens, markdown.options, {}))
    return replace(article, text=body_of(text, title), title=title, url=article.url or url)


def _settings(fence: str, source: str) -> dict[str, Any]:
    import tomllib

    import yaml

    try:
        # The base loader makes every value a string, as a title of "1984" is.
        settings = yaml.load(source, yaml.BaseLoader) if fence == "---" else tomllib.loads(source)
    except (yaml.YAMLError, tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"Its front matter is not valid: {' '.join(str(error).split())[:200]}") from error
    return {str(name).lower(): value for name, value in settings.items()} if isinstance(settings, dict) else {}
