"""Who may use the server."""

import ipaddress
import os
import secrets

API_KEY = "QA_RAY_API_KEY"


def api_key() -> str | None:
    return os.environ.get(API_KEY) or None


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def refusal(key: str | None, authorization: str, client: str | None, host: str | None) -> str | None:
    """Why a request may not pass. With no key, only this machine may call, and under its own name.

    The name stops a web page whose domain has been pointed at loopback.
    """
    if key is None:
        is_local = is_loopback(client) and is_loopback(host)
        return None if is_local else f"This server answers only on loopback until {API_KEY} is set."
    matches = secrets.compare_digest(authorization.encode(), f"Bearer {key}".encode())
    return None if matches else "Send the API key as the header `Authorization: Bearer KEY`."
