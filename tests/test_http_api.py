"""The routes, over the steps in this process. test_serve.py has them on Ray."""

import asyncio
import gzip
import json
import threading
from dataclasses import replace

import jsonschema
import pytest
from fastapi.testclient import TestClient
from hypothesis import given
from hypothesis import strategies as st
from saved_files import zipped
from support import EXAMPLES

from qa_ray import limits
from qa_ray.distributed.chores import Chores
from qa_ray.distributed.http_api import build_api
from qa_ray.distributed.uploads import articles_in
from qa_ray.errors import InputError, UnavailableError
from qa_ray.formats.digests import FORMATS

NOTICE = "The Tolbrook bridge will close on June 9 for repairs to its main cable."
PAIR = {"question": "When?", "answer": "June 9", "start": 34, "end": 40}


def client_of(pipeline, key):
    async def summarize(digest):
        return next(pipeline.complete([digest]))

    async def check_health():
        pass

    return TestClient(build_api(summarize, check_health, key), "http://localhost", client=("127.0.0.1", 1))


@pytest.fixture(scope="module")
def client(pipeline):
    with client_of(pipeline, None) as client:
        yield client


def export(client, digest, kind="json"):
    body = json.dumps({"digest": digest, "format": kind})
    return client.post("/v1/export", content=body, headers={"Content-Type": "application/json"})


def read(client, name, content):
    return client.post("/v1/read", params={"name": name}, content=content)


def check_schema(client, response):
    schema = client.get("/openapi.json").json()
    promised = schema["paths"][response.url.path]["post"]["responses"][str(response.status_code)]
    jsonschema.validate(response.json(), promised["content"]["application/json"]["schema"] | schema)


def test_a_page_gives_the_digest_of_its_article(client, articles, digests):
    article, paragraphs = articles[1], "".join(f"<p>{part}</p>" for part in articles[1].text.split("\n\n"))
    html = f"<html><title>{article.title}</title><nav><a href=/>Home</a></nav><article>{paragraphs}</article></html>"
    response = client.post("/v1/summarize", json={"html": html, "id": article.id, "attention": True})
    assert response.json() == digests[1].to_dict()
    check_schema(client, response)


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ({}, 422, "either text or html"),
        ({"text": NOTICE, "html": NOTICE}, 422, "either text or html"),
        ({"html": "<html><script>fill()</script></html>"}, 422, "No article"),
        ({"html": "<p>%s</p>" % ("word " * 60_000)}, 413, "250,000"),
    ],
    ids=["neither", "both", "empty", "long"],
)
def test_a_bad_page_names_its_cause(client, body, status, cause):
    response = client.post("/v1/summarize", json=body)
    assert response.status_code == status
    assert cause in response.json()["error"]


def test_a_file_is_listed_with_what_was_left_out(client, articles):
    response = read(client, "news.jsonl", (EXAMPLES / "articles.jsonl").read_bytes() + b'{"text": " "}\n{oops')
    assert response.json()["articles"] == [vars(article) | {"notes": []} for article in articles[1:]]
    assert [note.split(": ")[0] for note in response.json()["notes"]] == ["news.jsonl:4", "news.jsonl:5"]
    check_schema(client, response)


@pytest.mark.parametrize(("repeats", "most"), [(1, 100), (3000, 24)])
def test_an_archive_is_read_only_so_far(client, repeats, most):
    line = json.dumps({"text": NOTICE * repeats}).encode() + b"\n"
    listed = read(client, "news.jsonl.gz", gzip.compress(line * 101, compresslevel=1)).json()
    assert len(listed["articles"]) == most
    assert f"first {most} records" in listed["notes"][0]


@pytest.mark.parametrize(
    ("name", "content", "status", "cause"),
    [
        ("a.txt", b"", 422, "empty"),
        ("a.png", bytes(range(256)) * 9, 422, "a.png"),
        ("a.txt", b" " * (limits.RECORD_BYTES + 1), 413, "5,000,000"),
        ("a.jsonl.gz", gzip.compress(b"\n" * 1_000_000) * 51, 422, "50,000,000"),
    ],
    ids=["empty", "binary", "large", "packed"],
)
def test_a_bad_file_names_its_cause(client, name, content, status, cause):
    response = read(client, name, content)
    assert response.status_code == status
    assert cause in response.json()["error"]


def test_a_files_name_is_never_opened(client):
    assert read(client, str(EXAMPLES / "ferry.txt"), NOTICE).json()["articles"][0]["text"] == NOTICE


@pytest.mark.parametrize("kind", FORMATS)
def test_an_export_is_what_the_command_writes(client, digests, kind):
    digest, chosen = replace(digests[0], unanswered=("why now",)), FORMATS[kind]
    response = export(client, digest.to_dict(), kind)
    assert response.content == "".join(chosen.write([digest])).encode(chosen.file_encoding)
    assert response.headers["Content-Type"].startswith(chosen.media_type)


@given(st.text(), st.text().filter(str.strip), st.text())
def test_an_export_finds_the_sentence_of_any_answer(client, before, answer, after):
    pair = {"question": "What?", "answer": answer, "start": len(before), "end": len(before + answer)}
    (digest,) = export(client, {"text": before + answer + after, "pairs": [pair]}).json()
    assert answer in digest["pairs"][0]["snippet"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"pairs": [PAIR | {"start": 33}]}, "'June 9' is not at 33:40"),
        ({"pairs": [PAIR | {"question": " "}]}, "question"),
        ({"pairs": [PAIR | {"score": float("nan")}]}, "score"),
        ({"pairs": [PAIR] * 51}, "50"),
        ({"headline": "\ud800"}, "headline"),
        ({"attention": [[0, 3]]}, "attention"),
        ({"pears": []}, "pears"),
    ],
)
def test_an_export_refuses_what_is_no_digest(client, change, cause):
    response = export(client, {"text": NOTICE} | change)
    assert response.status_code == 422
    assert cause in response.json()["error"]


def test_chores_leave_the_loop_free_and_are_refused_past_their_bound():
    async def overload():
        chores, released = Chores(), threading.Event()
        held = [asyncio.create_task(chores.run(released.wait, limits.RECORD_BYTES)) for _ in range(4)]
        await asyncio.sleep(0)
        try:
            with pytest.raises(UnavailableError):
                await asyncio.wait_for(chores.run(int, 1), 60)
        finally:
            released.set()
        await asyncio.gather(*held)
        return await chores.run(lambda: "done", 1)

    assert asyncio.run(overload()) == "done"


@pytest.mark.parametrize("path", ["/", "/assets/page.js", "/v1/read", "/v1/export"])
def test_without_a_key_no_other_site_may_call_or_frame_it(client, path):
    for stranger in (
        {"Origin": "https://news.example"},
        {"Host": "news.example"},
        {"Host": "["},
        {"Host": "a{b.example"},
    ):
        assert client.post(path, headers=stranger).status_code == client.get(path, headers=stranger).status_code == 401
    policy = client.get(path).headers["Content-Security-Policy"]
    assert {"default-src 'none'", "frame-ancestors 'none'"} <= set(policy.split("; "))
    assert "unsafe" not in policy


def test_with_a_key_only_the_page_and_health_are_open(pipeline):
    client = client_of(pipeline, "sesame")
    for path in ("/", "/assets/page.js", "/healthz"):
        assert client.get(path).status_code == 200
        assert "sesame" not in client.get(path).text
    assert client.get("/assets/%2e%2e/examples.json").status_code == 404
    for path in ("/v1/summarize", "/v1/read", "/v1/export", "/openapi.json"):
        assert client.post(path).status_code == 401


def test_what_a_zips_own_files_unpack_to_counts_towards_the_limit():
    packed = gzip.compress(json.dumps({"text": NOTICE}).encode() + b" " * 4_000_000)
    assert articles_in("a.zip", zipped({"a.json.gz": packed}))["articles"]
    with pytest.raises(InputError, match="unpacks past"):
        articles_in("a.zip", zipped({f"{number}.json.gz": packed for number in range(13)}))
