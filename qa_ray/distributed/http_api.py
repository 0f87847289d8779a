"""The HTTP routes, over any way of running the steps."""

from collections.abc import Awaitable, Callable
from functools import partial
from importlib.metadata import version
from typing import Annotated, Any

from fastapi import APIRouter, Depends, FastAPI, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse
from fastapi.security import HTTPBearer
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException as RoutingError
from starlette.requests import ClientDisconnect

from qa_ray import limits, web
from qa_ray.distributed.access import ASSETS_PATH
from qa_ray.distributed.chores import Chores
from qa_ray.distributed.http_bodies import DigestBody, ErrorResponse, ExportRequest, ReadResponse, SummarizeRequest
from qa_ray.distributed.http_gate import UNREAD, Gate, error_response, json_response
from qa_ray.distributed.uploads import articles_in
from qa_ray.errors import InputError, UnavailableError, explain
from qa_ray.formats.digests import FORMATS
from qa_ray.formats.pages import article_from_html
from qa_ray.records import Article, Digest
from qa_ray.summarize.intake import admit

RETRY_SECONDS = 5
_ANY_FILE = {
    "required": True,
    "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
}

Summarize = Callable[[Digest], Awaitable[Digest]]


def build_api(summarize: Summarize, check_health: Callable[[], Awaitable[None]], key: str | None) -> FastAPI:
    # FastAPI's documentation pages load scripts from another host.
    api = FastAPI(title="qa-ray", version=version("qa-ray"), docs_url=None, redoc_url=None)
    api.add_middleware(Gate, key=key)
    told_of_key = [Depends(HTTPBearer(auto_error=False))] if key else []  # for the schema: the gate checks it
    api.include_router(_work(summarize), dependencies=told_of_key, responses=_errors(401, 408, 413, 422, 503))
    api.mount(ASSETS_PATH, StaticFiles(directory=web.ASSETS))
    page = web.page(needs_key=key is not None)

    @api.get("/", response_class=HTMLResponse)
    async def web_page() -> str:
        """The web page."""
        return page

    @api.get("/healthz", responses=_errors(503))
    async def health(request: Request) -> dict[str, str]:
        """200 once every stage can answer."""
        await request.body()  # so that the limits hold here too
        await check_health()
        return {"status": "ok"}

    _explain_failures(api)
    return api


def _work(summarize: Summarize) -> APIRouter:
    routes, chores = APIRouter(prefix="/v1"), Chores()

    @routes.post("/summarize", response_model=DigestBody, responses=_errors(500))
    async def summarize_article(asked: SummarizeRequest) -> Response:
        """Write one article's digest."""
        if asked.html is None:
            article = Article(id=asked.id, title=asked.title, text=asked.text or "")
        else:
            extract = partial(article_from_html, asked.html, id=asked.id, title=asked.title)
            article = await chores.run(extract, len(asked.html))
        digest = admit(article, asked.pairs, asked.attention)
        if digest.error is not None:
            is_too_long = max(len(article.text), len(article.title or "")) > limits.ARTICLE_CHARACTERS
            return error_response(413 if is_too_long else 422, digest.error)
        digest = await summarize(digest)
        return json_response(200, digest.to_dict()) if digest.error is None else error_response(500, digest.error)

    @routes.post("/read", response_model=ReadResponse, openapi_extra={"requestBody": _ANY_FILE})
    async def read_file(
        request: Request, name: Annotated[str, Query(max_length=255, description="Its suffix tells the format.")]
    ) -> Response:
        """List the articles of a file, which is the request's body."""
        content = await request.body()
        return json_response(200, await chores.run(partial(articles_in, name, content), len(content)))

    @routes.post("/export", responses={200: {"content": {kind.media_type: {} for kind in FORMATS.values()}}})
    async def export_digest(request: Request, asked: ExportRequest) -> Response:
        """Write a digest, edited or not, as `qa-ray summarize --format` would."""
        chosen = FORMATS[asked.format]

        def written() -> bytes:
            return "".join(chosen.write([asked.digest.record()])).encode(chosen.file_encoding)

        return Response(await chores.run(written, len(await request.body())), media_type=chosen.media_type)

    return routes


def _explain_failures(api: FastAPI) -> None:
    @api.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> Response:
        is_in_body = error.errors()[0]["loc"][0] == "body"
        return error_response(422, f"{'Send a JSON object, as application/json. ' * is_in_body}{explain(error)}")

    @api.exception_handler(InputError)
    @api.exception_handler(ClientDisconnect)  # which nobody will read, but which is no fault to log
    async def unusable(_: Request, error: Exception) -> Response:
        return error_response(422, str(error))

    @api.exception_handler(RoutingError)
    async def refused(_: Request, error: RoutingError) -> Response:
        status = 422 if error.status_code == 400 else error.status_code
        return error_response(status, error.detail, **(error.headers or {}), **UNREAD)

    @api.exception_handler(UnavailableError)
    async def unavailable(_: Request, error: UnavailableError) -> Response:
        return error_response(503, str(error), **{"Retry-After": str(RETRY_SECONDS)})


def _errors(*statuses: int) -> dict[int | str, dict[str, Any]]:
    return {status: {"model": ErrorResponse} for status in statuses}
