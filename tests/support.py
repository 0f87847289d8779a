"""Helpers that tests share. Every article in the tests is fiction."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import psutil

ROOT = Path(__file__).parents[1]
EXAMPLES = ROOT / "examples"
QA_RAY = [sys.executable, "-m", "qa_ray"]


def run(*arguments, stdin=b"", **environment):
    command = [*QA_RAY, *map(str, arguments)]
    done = subprocess.run(command, input=stdin, capture_output=True, env=os.environ | environment, timeout=600)
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert "Traceback" not in done.stderr, done.stderr
    return done


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def write_json_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
    return path


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def titled(processes, title):
    """Ray's processes name their actor on their command line. Any may end while they are looked at."""
    found = []
    for process in processes:
        with suppress(psutil.Error):
            found += [process] * (title in " ".join(process.cmdline()))
    return found


def wait_until(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.1)


def healthy_client(port, process):
    client = httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=120, trust_env=False)

    def is_healthy():
        assert is_alive(process)
        with suppress(httpx.TransportError):
            return client.get("/healthz").status_code == 200

    wait_until(is_healthy)
    return client


def kill_all(process):
    """As a power cut would. `process` began a session of its own."""
    family = process.children(recursive=True)
    os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    wait_until(lambda: not any(map(is_alive, family)))


def contents(folder):
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.rglob("*") if path.is_file()}


def _heed_ctrl_c():
    """A shell's background job ignores it, and passes that on."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


@contextmanager
def until_ctrl_c(command, **environment):
    """Runs the command as a terminal would, and requires that Ctrl-C leaves none of its processes."""
    inherited = {name: value for name, value in os.environ.items() if name != "RAY_ADDRESS"}
    process = psutil.Popen(command, env=inherited | environment, start_new_session=True, preexec_fn=_heed_ctrl_c)
    try:
        yield process
    finally:
        if is_alive(process):
            family = [process, *process.children(recursive=True)]
            os.killpg(process.pid, signal.SIGINT)
            try:
                wait_until(lambda: not any(map(is_alive, family)), seconds=60)
            finally:
                for survivor in filter(is_alive, family):
                    survivor.kill()
