"""Fetching a URL that the user gave, within the limits of time and size."""

import re
import time
from concurrent.futures import Future
from threading import Thread
from typing import Any, NamedTuple

import requests

from qa_ray import limits
from qa_ray.errors import InputError

_HEADERS = {"User-Agent": "qa-ray", "Accept-Encoding": "gzip"}
_REDIRECTS = 10


class Fetched(NamedTuple):
    url: str  # where any redirects ended
    media_type: str
    body: bytes


def fetch(url: str) -> Fetched:
    """A socket's timeout starts anew with each byte that arrives, so the whole is timed from another thread."""
    outcome: Future[Fetched] = Future()
    deadline = time.monotonic() + limits.FETCH_SECONDS

    def download() -> None:
        try:
            outcome.set_result(_download(url, deadline))
        except Exception as error:
            outcome.set_exception(error)

    Thread(target=download, daemon=True).start()
    try:
        return outcome.result(limits.FETCH_SECONDS)
    except InputError:
        raise
    except TimeoutError, requests.Timeout:
        raise InputError(f"The server took over the limit of {limits.FETCH_SECONDS:g} seconds.") from None
    except (OSError, ValueError) as error:
        raise InputError(f"Could not fetch it: {without_password(_root_cause(error)).rstrip('.')}.") from None


def without_password(text: str) -> str:
    return re.sub(r"(?<=://)[^/\s]*@", "", text)


def _download(url: str, deadline: float) -> Fetched:
    with requests.Session() as session:
        session.max_redirects = _REDIRECTS
        hooks = {"response": _skip_body_of_redirect}
        with session.get(url, headers=_HEADERS, hooks=hooks, stream=True, timeout=limits.FETCH_SECONDS) as response:
            if not response.ok:
                raise InputError(f"The server answered {response.status_code} {response.reason[:100]}".strip() + ".")
            body = bytearray()
            for piece in response.iter_content(1 << 16):
                body += piece
                if len(body) > limits.RECORD_BYTES:
                    raise InputError(f"The download is over the limit of {limits.RECORD_BYTES:,} bytes.")
                if time.monotonic() > deadline:
                    raise TimeoutError
            return Fetched(without_password(response.url), response.headers.get("Content-Type", ""), bytes(body))


def _skip_body_of_redirect(response: requests.Response, **_: Any) -> None:
    """`requests` would hold all of it."""
    if response.is_redirect:
        response.close()


def _root_cause(error: BaseException) -> str:
    """Such as "Connection refused", without the wrappings of three libraries."""
    while cause := error.__cause__ or error.__context__:
        error = cause
    return str(getattr(error, "strerror", None) or error)
