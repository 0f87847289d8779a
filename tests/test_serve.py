"""The Serve graph, on a real Ray."""

import json
import os
import re
import signal
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path

import httpx
import pytest
import yaml
from ray.dashboard.modules.dashboard_sdk import parse_cluster_info
from ray.dashboard.utils import get_address_for_submission_client
from starlette.requests import Request
from support import EXAMPLES, QA_RAY, ROOT, free_port, healthy_client, is_alive, run, titled, until_ctrl_c, wait_until

from qa_ray.distributed import access
from qa_ray.distributed.cluster import private_environment
from qa_ray.formats.corpora import read_corpus
from qa_ray.summarize.pipeline import STEPS

pytestmark = pytest.mark.usefixtures("pipeline")


def request_for(article):
    return {"id": article.id, "title": article.title, "text": article.text, "attention": True}


def post_all(client, requests):
    """The responses, as they come."""
    with ThreadPoolExecutor(len(requests)) as pool:
        sent = [pool.submit(client.post, "/v1/summarize", json=request) for request in requests]
        yield from (response.result() for response in as_completed(sent))


def post_raw(client, headers, body=b""):
    connection = socket.create_connection(("127.0.0.1", client.base_url.port), timeout=60)
    opening = "POST /v1/summarize HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json"
    connection.sendall(f"{opening}\r\n{headers}\r\n\r\n".encode() + body)
    return connection


def replica(process, stage):
    return titled(process.children(recursive=True), f"ServeReplica:qa-ray:{stage}")[0]


def wait_until_it_works(worker):
    before = worker.cpu_times().user
    wait_until(lambda: worker.cpu_times().user > before + 0.3)


def logs_of(process):
    raylet = next(child for child in process.children(recursive=True) if child.name() == "raylet")
    folder = Path(next(word for word in raylet.cmdline() if word.startswith("--log_dir=")).partition("=")[2])
    return "".join(path.read_text(errors="replace") for path in folder.rglob("*") if path.is_file())


QUEUE, METRICS_PORT = 8, free_port()
NOTICE = {"id": "short", "text": "The Tolbrook bridge will close on June 9 for repairs to its main cable.", "pairs": 1}


class TestServeCommand:
    """In order: the last test stops the server."""

    @pytest.fixture(scope="class")
    @classmethod
    def server(cls):
        port = free_port()
        with until_ctrl_c(
            [*QA_RAY, "serve", f"--port={port}", f"--queue={QUEUE}", f"--metrics-port={METRICS_PORT}"]
        ) as process:
            yield process, healthy_client(port, process)

    @pytest.fixture
    def client(self, server):
        return server[1]

    def test_concurrent_requests_get_the_same_digests_as_python(self, client, articles, digests):
        requests = [*map(request_for, articles * 2), {"text": ""}]
        with ThreadPoolExecutor(len(requests)) as pool:
            *good, bad = pool.map(lambda request: client.post("/v1/summarize", json=request), requests)
        assert [response.json() for response in good] == [digest.to_dict() for digest in digests * 2]
        assert bad.status_code == 422

    @pytest.mark.parametrize(
        ("body", "status", "cause"),
        [
            (b'{"text": " "}', 422, "empty"),
            (b'{"text": "x", "pears": 3}', 422, "pears"),
            (json.dumps(dict.fromkeys(range(300_000), 0)).encode(), 422, "Unknown field '0'"),
            (b'{"text": "x", "pairs": 51}', 422, "50"),
            (b'{"text": "a \\ud800"}', 422, "UTF-8"),
            (b"{oops", 422, "JSON"),
            (b"\xff\xfe\xfd", 422, "body"),
            (b'{"text": "%s"}' % (b"x" * 250_001), 413, "250,000"),
            (b" " * 5_000_001, 413, "5,000,000"),
        ],
        ids=range(9),
    )
    def test_bad_requests_name_their_cause(self, client, body, status, cause):
        response = client.post("/v1/summarize", content=body, headers={"Content-Type": "application/json"})
        assert response.status_code == status
        assert cause in response.json()["error"]

    def test_a_web_page_cannot_drive_it(self, client):
        assert client.post("/v1/summarize", json={"text": "x"}, headers={"Host": "news.example"}).status_code == 401
        as_a_form = client.post("/v1/summarize", content='{"text": "x"}', headers={"Content-Type": "text/plain"})
        assert as_a_form.status_code == 422
        for origin in ("https://news.example", "http://127.0.0.1:1", "null"):
            assert client.post("/v1/summarize", json=NOTICE, headers={"Origin": origin}).status_code == 401
            asking = client.options(
                "/v1/summarize", headers={"Origin": origin, "Access-Control-Request-Method": "POST"}
            )
            assert "access-control-allow-origin" not in asking.headers
        own = {"Origin": str(client.base_url).rstrip("/")}
        assert client.post("/v1/summarize", json=NOTICE, headers=own).status_code == 200

    def test_an_endless_body_is_cut_off(self, client):
        with post_raw(client, "Content-Length: 9000000000", b"{") as declared:
            assert declared.recv(100).startswith(b"HTTP/1.1 413")
        with post_raw(client, "Transfer-Encoding: chunked") as endless, pytest.raises(ConnectionError):
            any(endless.sendall(b"10000\r\n" + b" " * 0x10000 + b"\r\n") for _ in range(10_000))

    def test_overload_is_refused_before_the_queue_is_served(self, client, ferry):
        responses = post_all(client, [{"text": ferry, "pairs": 1}] * 3 * QUEUE)
        refused = next(responses)
        assert (refused.status_code, refused.headers["Retry-After"]) == (503, "5")
        assert "can hold" in refused.json()["error"]
        assert client.get("/healthz").status_code == 200
        statuses = [response.status_code for response in responses]
        assert set(statuses) == {200, 503}
        assert statuses.count(200) >= QUEUE

    def test_long_articles_neither_hold_up_nor_shut_out_short_ones(self, server, client, ferry):
        responses = post_all(client, [{"id": "long", "text": ferry * 100, "pairs": 1}] * 3)
        assert "long requests" in next(responses).json()["error"]
        assert client.post("/v1/summarize", json=NOTICE).status_code == 200
        # The second long one is still held, so there is room for one more alone.
        more = [response.status_code for response in post_all(client, [NOTICE | {"pairs": 50}] * 2)]
        assert 503 in more
        assert [response.status_code for response in responses] == [200, 200]

    def test_clients_that_hang_up_give_their_places_back(self, server, client, ferry):
        body = json.dumps({"text": ferry, "pairs": 1}).encode()
        quitters = [post_raw(client, f"Content-Length: {len(body)}", body[:end]) for end in [9, *[None] * QUEUE]]
        wait_until_it_works(replica(server[0], "question"))
        for connection in quitters:
            connection.close()
        # Each of these is held for long enough that all need a place at once.
        full = [{"text": ferry, "pairs": 1}] * QUEUE
        wait_until(lambda: {response.status_code for response in post_all(client, full)} == {200}, 120)

    def test_a_killed_replica_costs_no_request_and_shows_in_health(self, server, client, articles, digests):
        with ThreadPoolExecutor() as pool:
            sent = [pool.submit(client.post, "/v1/summarize", json=request_for(article)) for article in articles]
            wait_until_it_works(worker := replica(server[0], "question"))
            worker.kill()
            health = client.get("/healthz")  # which waits a few seconds for a new replica
            assert replica(server[0], "question") != worker if health.is_success else "question stage" in health.text
        assert [response.result().json() for response in sent] == [digest.to_dict() for digest in digests]
        assert client.get("/healthz").status_code == 200

    def test_each_stage_has_metrics(self, server):
        wanted = [rf'ray_qa_ray_stage_seconds_count\{{.*stage="{stage}"' for stage in STEPS]
        wanted += [
            r'ray_qa_ray_stage_articles_total\{.*outcome="retried".*stage="question"',
            "ray_qa_ray_requests_held",
        ]
        token = Path(private_environment()["RAY_AUTH_TOKEN_PATH"]).read_text()
        scraper = httpx.Client(headers={"Authorization": f"Bearer {token}"}, trust_env=False)
        address = f"http://127.0.0.1:{METRICS_PORT}/metrics"
        wait_until(lambda: all(re.search(line, scraper.get(address).text) for line in wanted), 60)

    def test_no_article_reaches_the_logs(self, server):
        logs = logs_of(server[0])
        assert "qa-ray" in logs
        assert not re.search("Tolbrook|Averly", logs)

    def test_the_schema_lists_the_routes(self, client):
        assert set(client.get("/openapi.json").json()["paths"]) == {
            "/",
            "/v1/summarize",
            "/v1/read",
            "/v1/export",
            "/healthz",
        }

    def test_its_ray_is_private(self, server, monkeypatch):
        family = server[0].children(recursive=True)
        settings = next(process for process in family if process.name() == "raylet").environ()
        assert Path(settings["HOME"]) != Path.home()
        assert Path(settings["HOME"], "ray_bootstrap_config.yaml").exists()
        assert (settings["RAY_AUTH_MODE"], settings["RAY_USAGE_STATS_ENABLED"]) == ("token", "0")
        monkeypatch.setenv("RAY_API_SERVER_ADDRESS", settings["RAY_API_SERVER_ADDRESS"])
        with pytest.raises(RuntimeError, match="no-dashboard"):  # so that it asks no other Ray's, and no host
            parse_cluster_info(get_address_for_submission_client(None).rstrip("/"))
        connections = [connection for process in filter(is_alive, family) for connection in process.net_connections()]
        assert {c.raddr.ip.removeprefix("::ffff:") for c in connections if c.raddr} <= {"127.0.0.1", "::1"}
        assert {c.laddr.ip for c in connections if c.laddr.port == server[1].base_url.port} == {"127.0.0.1"}

    def test_a_port_in_use_is_named(self, client):
        done = run("serve", "--port", client.base_url.port)
        assert done.returncode == 2
        assert "in use" in done.stderr

    def test_shutdown_finishes_the_requests_that_it_holds(self, server, client, articles, digests):
        process, family = server[0], server[0].children(recursive=True)
        with ThreadPoolExecutor() as pool:
            sent = [pool.submit(client.post, "/v1/summarize", json=request_for(article)) for article in articles]
            wait_until_it_works(replica(process, "question"))
            os.killpg(process.pid, signal.SIGINT)
            wait_until(lambda: "shutting down" in client.get("/healthz").text, 60)
        assert [response.result().json() for response in sent] == [digest.to_dict() for digest in digests]
        assert process.wait(60) == 0
        wait_until(lambda: not any(map(is_alive, family)), 60)


def test_a_head_runs_a_job_and_deploys_beyond_loopback_only_with_a_key(tmp_path, articles, digests):
    port, gcs, dashboard = free_port(), free_port(), free_port()
    address, config = (
        f"--address=http://127.0.0.1:{dashboard}",
        yaml.safe_load((ROOT / "serve_configs/local.yaml").read_bytes()),
    )
    config["http_options"] = {"host": "127.1", "port": port}  # loopback, in a spelling that qa-ray does not trust

    def deploy():
        (tmp_path / "local.yaml").write_text(yaml.safe_dump(config))
        command = [*QA_RAY, "local", "serve", "deploy", tmp_path / "local.yaml", address]
        return subprocess.run(command, capture_output=True).returncode == 0

    head = [*QA_RAY, "local", ROOT / "cluster/local-head.sh", f"--port={gcs}", f"--dashboard-port={dashboard}"]
    with until_ctrl_c(head, QA_RAY_API_KEY="") as process:
        wait_until(deploy)
        wait_until(lambda: "would let the network in" in logs_of(process))
        config["applications"][0]["runtime_env"] = {"env_vars": {"QA_RAY_API_KEY": "sesame"}}
        assert deploy()
        client, request = healthy_client(port, process), request_for(articles[1])
        assert client.post("/v1/summarize", json=request, headers={"Authorization": "Bearer sesamo"}).status_code == 401
        allowed = client.post("/v1/summarize", json=request, headers={"Authorization": "Bearer sesame"})
        assert allowed.json() == digests[1].to_dict()
        assert not re.search("sesamo|Bearer sesame", logs_of(process))
        second = subprocess.run(
            [*QA_RAY, "local", *QA_RAY, "serve", f"--address=127.0.0.1:{gcs}"],
            capture_output=True,
            env=os.environ | {"QA_RAY_API_KEY": "other"},
            timeout=180,
        )
        assert b"already serves" in second.stderr
        assert client.get("/healthz").status_code == 200

        job = ["ray", "job", "submit", address, "--working-dir", ROOT / "jobs", "--", "python", "mine.py"]
        inputs = ["--articles", EXAMPLES / "articles.jsonl", "--queries", EXAMPLES / "queries.csv"]
        assert run("local", *job, *inputs, "--output", tmp_path / "mined").returncode == 0
        assert [digest.id for digest in read_corpus(tmp_path / "mined")] == ["library", "bees", "cup"]


def test_beyond_loopback_a_key_is_required():
    done = run("serve", "--host", "0.0.0.0", QA_RAY_API_KEY="")
    assert done.returncode == 2
    assert "QA_RAY_API_KEY" in done.stderr
    stranger = {"type": "http", "path": "/", "headers": [(b"host", b"localhost")], "client": ("192.0.2.1", 1)}
    assert access.refusal(None, Request(stranger))
