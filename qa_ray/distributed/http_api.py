"""The HTTP routes, over any way of running the steps."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, ConfigDict, Field, model_validator
from starlette.exceptions import HTTPException as RoutingError
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from qa_ray import limits
from qa_ray.distributed import access
from qa_ray.errors import UnavailableError, explain
from qa_ray.records import DEFAULT_PAIRS, Article, Digest, Pair
from qa_ray.summarize.intake import admit

RETRY_SECONDS = 5
_BODY_SECONDS = 30
_UNREAD = {"Connection": "close"}  # or the rest of the body would be read, to keep the connection


class SummarizeRequest(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    text: str = Field(description=f"The article's body, of at most {limits.ARTICLE_CHARACTERS:,} characters.")
    title: str | None = None
    id: str | None = None
    pairs: int = Field(DEFAULT_PAIRS, ge=1, le=limits.PAIRS)
    attention: bool = False

    @model_validator(mode="before")
    @classmethod
    def _no_unknown_field(cls, given: Any) -> Any:
        """The first is enough: pydantic would take seconds to list a body's worth."""
        for name in given if isinstance(given, dict) else ():
            if name not in cls.model_fields:
                raise ValueError(f"Unknown field {name[:50]!r}. The fields are {', '.join(cls.model_fields)}")
        return given


class DigestResponse(BaseModel):
    id: str | None
    url: str | None
    title: str | None
    text: str
    headline: str | None
    pairs: list[Pair]
    notes: list[str]
    attention: list[tuple[int, int, float]] = Field([], description="On request: [start, end, weight] for each word.")


class ErrorResponse(BaseModel):
    error: str


def build_api(
    summarize: Callable[[Digest], Awaitable[Digest]], check_health: Callable[[], Awaitable[None]], key: str | None
) -> FastAPI:
    # FastAPI's documentation pages load scripts from another host.
    api = FastAPI(title="qa-ray", version=version("qa-ray"), docs_url=None, redoc_url=None)
    api.add_middleware(_Gate, key=key)

    @api.post("/v1/summarize", response_model=DigestResponse, responses=_errors(401, 408, 413, 422, 500, 503))
    async def summarize_article(asked: SummarizeRequest) -> Response:
        """Write one article's digest."""
        digest = admit(Article(id=asked.id, title=asked.title, text=asked.text), asked.pairs, asked.attention)
        if digest.error is not None:
            is_too_long = max(len(asked.text), len(asked.title or "")) > limits.ARTICLE_CHARACTERS
            return _error(413 if is_too_long else 422, digest.error)
        digest = await summarize(digest)
        return _json(200, digest.to_dict()) if digest.error is None else _error(500, digest.error)

    @api.get("/healthz", responses=_errors(503))
    async def health(request: Request) -> dict[str, str]:
        """200 once every stage can answer."""
        await request.body()  # so that the limits hold here too
        await check_health()
        return {"status": "ok"}

    @api.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> Response:
        return _error(422, f"Send a JSON object, as application/json. {explain(error)}")

    @api.exception_handler(RoutingError)
    async def refused(_: Request, error: RoutingError) -> Response:
        status = 422 if error.status_code == 400 else error.status_code
        return _error(status, error.detail, **(error.headers or {}), **_UNREAD)

    @api.exception_handler(UnavailableError)
    async def unavailable(_: Request, error: UnavailableError) -> Response:
        return _error(503, str(error), **{"Retry-After": str(RETRY_SECONDS)})

    return api


class _Gate:
    """Turns away strangers before their body is read, and stops reading a body at the limit."""

    def __init__(self, app: ASGIApp, key: str | None) -> None:
        self._app, self._key = app, key

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request, received, deadline = Request(scope), 0, asyncio.get_running_loop().time() + _BODY_SECONDS
        if scope["path"] != "/healthz" and (why := access.refusal(self._key, request)):
            return await _error(401, why, **{"WWW-Authenticate": "Bearer"}, **_UNREAD)(scope, receive, send)
        declared = int(request.headers.get("content-length", 0))

        async def receive_within_limit() -> Message:
            nonlocal received
            try:
                async with asyncio.timeout_at(deadline):
                    message = await receive()
            except TimeoutError:
                raise HTTPException(408, f"The request did not arrive within {_BODY_SECONDS} s.") from None
            if max(declared, received := received + len(message.get("body", b""))) > limits.RECORD_BYTES:
                raise HTTPException(413, f"The request is over the limit of {limits.RECORD_BYTES:,} bytes.")
            return message

        return await self._app(scope, receive_within_limit, send)


def _json(status: int, content: dict[str, Any], **headers: str) -> Response:
    return Response(json.dumps(content), status, headers, media_type="application/json")


def _error(status: int, cause: str, **headers: str) -> Response:
    return _json(status, {"error": cause}, **headers)


def _errors(*statuses: int) -> dict[int | str, dict[str, Any]]:
    return {status: {"model": ErrorResponse} for status in statuses}
