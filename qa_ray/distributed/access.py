"""Who may use the server."""

import ipaddress
import os
import secrets
from urllib.parse import urlsplit

from starlette.requests import Request

from qa_ray.errors import InputError

API_KEY = "QA_RAY_API_KEY"
ASSETS_PATH = "/assets"


def api_key() -> str | None:
    return os.environ.get(API_KEY, "").strip() or None  # a secret's file often ends with a line break


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def require_key(host: str, key: str | None) -> None:
    if key is None and not is_loopback(host):
        raise InputError(f"Listening on {host} would let the network in. Set {API_KEY} to a secret first.")


def is_public(key: str | None, request: Request) -> bool:
    """Health checks carry no key, and the page must load before it can ask for one."""
    path = request.scope["path"].removeprefix(request.scope.get("root_path", ""))
    return path == "/healthz" or (key is not None and (path in ("", "/") or path.startswith(f"{ASSETS_PATH}/")))


def refusal(key: str | None, request: Request) -> str | None:
    """Why a request may not pass. With no key, only this machine may call, and not for another site's page.

    The host's name stops a page whose domain has been pointed at loopback.
    """
    if key is not None:
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        matches = secrets.compare_digest(given.strip().encode("latin-1"), key.encode()) and scheme.lower() == "bearer"
        return None if matches else "Send the API key as the header `Authorization: Bearer KEY`."
    own = f"http://{request.headers.get('host', 'localhost')}"
    is_local = is_loopback(request.client and request.client.host) and is_loopback(_host_of(own))
    if is_local and request.headers.get("origin", own) == own:
        return None
    return f"This server answers only on loopback, and no other site's page, until {API_KEY} is set."


def _host_of(origin: str) -> str | None:
    """Not `request.url`, which puts the server's own address in place of a host that it finds odd."""
    try:
        return urlsplit(origin).hostname
    except ValueError:
        return None
