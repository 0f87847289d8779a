"""One HTML file that needs no other. It shares its style, markup and heat map with the web page."""

import base64
import hashlib
from collections.abc import Iterable, Iterator

from qa_ray.formats.writers.display import heading, inert, only_one, remarks
from qa_ray.records import Digest
from qa_ray.web import asset, template

_PIECES_A_WRITE = 100  # Jinja yields one for each tag


def as_html(digests: Iterable[Digest]) -> Iterator[str]:
    only, digests = only_one(digests)
    style, script = asset("digest.css"), asset("digest-view.js") + asset("report.js")
    policy = f"default-src 'none'; base-uri 'none'; style-src {_source(style)}; script-src {_source(script)}"
    helpers = {"heading": heading, "remarks": remarks}
    pieces = template("report.html").stream(
        helpers, digests=digests, only=only, policy=policy, style=style, script=script
    )
    pieces.enable_buffering(_PIECES_A_WRITE)
    yield from map(inert, pieces)


def _source(code: str) -> str:
    """Lets a Content-Security-Policy allow this inline code and no other."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()}'"
