"""The templates and assets of the web page and the HTML report."""

import json
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from qa_ray import limits
from qa_ray.records import DEFAULT_PAIRS

if TYPE_CHECKING:
    from jinja2 import Template

FOLDER = Path(__file__).parent
ASSETS = FOLDER / "assets"


def page(needs_key: bool) -> str:
    examples = json.loads((FOLDER / "examples.json").read_bytes())
    return template("page.html").render(examples=examples, limits=limits, pairs=DEFAULT_PAIRS, needs_key=needs_key)


def asset(name: str) -> str:
    return (ASSETS / name).read_text(encoding="utf-8")


@cache
def template(name: str) -> Template:
    from jinja2 import Environment, FileSystemLoader, StrictUndefined

    environment = Environment(
        loader=FileSystemLoader([FOLDER / "templates", ASSETS]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    return environment.get_template(name)
