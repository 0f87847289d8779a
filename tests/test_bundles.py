"""Bundles, and their first use."""

import json
import os
import shutil
import subprocess
import sys

import pytest
from support import free_port, run, wait_until

from qa_ray import ModelError
from qa_ray.backends.bundle import Bundle
from qa_ray.backends.cache import prepared_folder
from qa_ray.backends.models import PRESETS
from qa_ray.backends.proposer import SpanProposer

ATTENTION = PRESETS / "default" / "attention"


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(ATTENTION, tmp_path / "bundle")


def test_shipped_weights_are_whole_and_small():
    sizes = [path.stat().st_size for path in PRESETS.rglob("*") if path.is_file()]
    assert max(sizes) < 25e6
    assert sum(sizes) < 50e6
    assert all(Bundle.open(folder).weights() for folder in PRESETS.glob("*/*"))


def test_damaged_weights_are_refused(copy):
    os.truncate(copy / "weights.safetensors", 1000)
    with pytest.raises(ModelError, match="damaged"):
        Bundle.open(copy).weights()


def test_a_later_format_asks_for_an_upgrade(copy):
    (copy / "manifest.json").write_text(json.dumps({"format_version": 2}))
    with pytest.raises(ModelError, match="upgrade"):
        Bundle.open(copy)


def test_a_killed_first_run_then_two_at_once_leave_one_good_model(tmp_path, monkeypatch, ferry):
    monkeypatch.setenv("QA_RAY_CACHE", str(tmp_path))
    command = [sys.executable, "-m", "qa_ray.backends.prepare", ATTENTION]
    folder = prepared_folder(Bundle.open(ATTENTION))
    with subprocess.Popen(command) as first:
        wait_until(lambda: list(tmp_path.glob("models/.*partial*")))
        first.kill()
    assert not folder.exists()

    racers = [subprocess.Popen(command, stderr=subprocess.PIPE, text=True) for _ in range(2)]
    assert sum("Preparing" in racer.communicate()[1] for racer in racers) == 1
    assert [racer.returncode for racer in racers] == [0, 0]
    assert [path for path in folder.parent.iterdir() if path.is_dir()] == [folder]
    assert SpanProposer(folder, threads=1).map([ferry])[0].spans


def test_with_no_network_the_message_says_what_to_do(tmp_path):
    closed = f"http://127.0.0.1:{free_port()}"
    hub = {"HF_HUB_CACHE": str(tmp_path / "hub"), "HF_ENDPOINT": closed, "HF_HUB_ETAG_TIMEOUT": "1500000000"}
    done = run("download", QA_RAY_CACHE=str(tmp_path), **hub)
    assert done.returncode == 1
    assert "OverflowError" not in done.stderr
    assert "run `qa-ray download` once" in done.stderr
