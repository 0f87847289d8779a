"""The Serve graph, on a real Ray."""

import os
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import psutil
import pytest
import yaml
from support import EXAMPLES, QA_RAY, ROOT, free_port, is_alive, run, wait_until

from qa_ray.distributed import access
from qa_ray.formats.corpora import read_corpus

pytestmark = pytest.mark.usefixtures("pipeline")


@contextmanager
def until_ctrl_c(command, **environment):
    """Runs the command as a terminal would, and requires that Ctrl-C leaves none of its processes."""
    inherited = {name: value for name, value in os.environ.items() if name != "RAY_ADDRESS"}
    process = psutil.Popen(command, env=inherited | environment, start_new_session=True)
    try:
        yield process
    finally:
        family = [process, *process.children(recursive=True)]
        os.killpg(process.pid, signal.SIGINT)
        try:
            wait_until(lambda: not any(map(is_alive, family)), seconds=60)
        finally:
            for survivor in filter(is_alive, family):
                survivor.kill()


def healthy_client(port, process):
    client = httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=120, trust_env=False)

    def is_healthy():
        assert is_alive(process)
        with suppress(httpx.TransportError):
            return client.get("/healthz").status_code == 200

    wait_until(is_healthy)
    return client


def request_for(article):
    return {"id": article.id, "title": article.title, "text": article.text, "attention": True}


class TestServeCommand:
    @pytest.fixture(scope="class")
    @classmethod
    def server(cls):
        port = free_port()
        with until_ctrl_c([*QA_RAY, "serve", "--port", str(port)]) as process:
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
            (b'{"text": "x", "pairs": 51}', 422, "50"),
            (b'{"text": "a \\ud800"}', 422, "UTF-8"),
            (b"{oops", 422, "JSON"),
            (b"\xff\xfe\xfd", 422, "body"),
            (b'{"text": "%s"}' % (b"x" * 250_001), 413, "250,000"),
            (b" " * 5_000_001, 413, "5,000,000"),
        ],
        ids=range(8),
    )
    def test_bad_requests_name_their_cause(self, client, body, status, cause):
        response = client.post("/v1/summarize", content=body, headers={"Content-Type": "application/json"})
        assert response.status_code == status
        assert cause in response.json()["error"]

    def test_a_web_page_cannot_drive_it(self, client):
        assert client.post("/v1/summarize", json={"text": "x"}, headers={"Host": "news.example"}).status_code == 401
        as_a_form = client.post("/v1/summarize", content='{"text": "x"}', headers={"Content-Type": "text/plain"})
        assert as_a_form.status_code == 422

    def test_the_schema_lists_the_routes(self, client):
        assert set(client.get("/openapi.json").json()["paths"]) == {"/v1/summarize", "/healthz"}

    def test_its_ray_is_private(self, server):
        family = server[0].children(recursive=True)
        settings = next(process for process in family if process.name() == "raylet").environ()
        assert Path(settings["HOME"]) != Path.home()
        assert Path(settings["HOME"], "ray_bootstrap_config.yaml").exists()
        assert (settings["RAY_AUTH_MODE"], settings["RAY_USAGE_STATS_ENABLED"]) == ("token", "0")
        connections = [connection for process in filter(is_alive, family) for connection in process.net_connections()]
        assert {c.raddr.ip.removeprefix("::ffff:") for c in connections if c.raddr} <= {"127.0.0.1", "::1"}
        assert {c.laddr.ip for c in connections if c.laddr.port == server[1].base_url.port} == {"127.0.0.1"}

    def test_a_port_in_use_is_named(self, client):
        done = run("serve", "--port", client.base_url.port)
        assert done.returncode == 2
        assert "in use" in done.stderr


def test_serve_deploy_with_a_key_and_a_mining_job(tmp_path, articles, digests):
    port, dashboard = free_port(), free_port()
    config = yaml.safe_load((ROOT / "serve_configs" / "local.yaml").read_bytes())
    config["http_options"]["port"] = port
    (tmp_path / "local.yaml").write_text(yaml.safe_dump(config))
    head = [
        *QA_RAY,
        "local",
        ROOT / "cluster" / "local-head.sh",
        f"--port={free_port()}",
        f"--dashboard-port={dashboard}",
    ]
    deploy = [*QA_RAY, "local", "serve", "deploy", tmp_path / "local.yaml", f"--address=http://127.0.0.1:{dashboard}"]
    with until_ctrl_c(head, QA_RAY_API_KEY="sesame") as process:
        wait_until(lambda: subprocess.run(deploy, capture_output=True).returncode == 0)
        client, request = healthy_client(port, process), request_for(articles[1])
        assert client.post("/v1/summarize", json=request).status_code == 401
        allowed = client.post("/v1/summarize", json=request, headers={"Authorization": "Bearer sesame"})
        assert allowed.json() == digests[1].to_dict()

        job = ["ray", "job", "submit", f"--address=http://127.0.0.1:{dashboard}", "--", "python", ROOT / "jobs/mine.py"]
        inputs = ["--articles", EXAMPLES / "articles.jsonl", "--queries", EXAMPLES / "queries.csv"]
        assert run("local", *job, *inputs, "--output", tmp_path / "mined").returncode == 0
        assert [digest.id for digest in read_corpus(tmp_path / "mined")] == ["library", "bees", "cup"]


def test_beyond_loopback_a_key_is_required():
    done = run("serve", "--host", "0.0.0.0", QA_RAY_API_KEY="")
    assert done.returncode == 2
    assert "QA_RAY_API_KEY" in done.stderr
    assert access.refusal(None, "", client="192.0.2.1", host="localhost")
