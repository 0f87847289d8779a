"""What every request and response passes through."""

import asyncio
import json
from typing import Any

from fastapi import HTTPException, Request, Response
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from qa_ray import limits
from qa_ray.distributed import access

UNREAD = {"Connection": "close"}  # or the rest of the body would be read, to keep the connection
_BODY_SECONDS = 30
_FOR_BROWSERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Cache-Control": "no-cache",  # or an upgrade could mix old scripts with new
}


class Gate:
    """Turns away strangers before their body is read, and stops reading a body at the limit."""

    def __init__(self, app: ASGIApp, key: str | None) -> None:
        self._app, self._key = app, key

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_FOR_BROWSERS)
            await send(message)

        request = Request(scope)
        if not access.is_public(self._key, request) and (why := access.refusal(self._key, request)):
            refusal = error_response(401, why, **{"WWW-Authenticate": "Bearer"}, **UNREAD)
            return await refusal(scope, receive, send_guarded)
        declared = int(request.headers.get("content-length", 0))
        return await self._app(scope, _within_limits(receive, declared), send_guarded)


def _within_limits(receive: Receive, declared: int) -> Receive:
    received, deadline = 0, asyncio.get_running_loop().time() + _BODY_SECONDS

    async def limited() -> Message:
        nonlocal received
        try:
            async with asyncio.timeout_at(deadline):
                message = await receive()
        except TimeoutError:
            raise HTTPException(408, f"The request did not arrive within {_BODY_SECONDS} s.") from None
        if max(declared, received := received + len(message.get("body", b""))) > limits.RECORD_BYTES:
            raise HTTPException(413, f"The request is over the limit of {limits.RECORD_BYTES:,} bytes.")
        return message

    return limited


def json_response(status: int, content: dict[str, Any], **headers: str) -> Response:
    return Response(json.dumps(content), status, headers, media_type="application/json")


def error_response(status: int, cause: str, **headers: str) -> Response:
    return json_response(status, {"error": cause}, **headers)
