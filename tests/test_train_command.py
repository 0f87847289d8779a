"""`qa-ray train` and `qa-ray tune`, on a real Ray."""

import json
import os
import subprocess
import sysconfig

import numpy as np
import psutil
import pytest
import yaml
from courses import SMALL_PAPER, with_queries
from support import EXAMPLES, QA_RAY, is_alive, kill_all, run, wait_until, write_json_lines
from tensorboardX.proto.event_pb2 import Event

from qa_ray.backends.bundle import Bundle
from qa_ray.backends.cache import prepared_folder
from qa_ray.backends.models import PRESETS
from qa_ray.training.blueprints import draw_up
from qa_ray.training.course import plan_here
from qa_ray.training.fit import fit
from qa_ray.training.places import checkpoint_of, logs_of
from qa_ray.training.recipe import load_recipe
from qa_ray.training.split import split

SMALL = SMALL_PAPER | {"extends": "paper-small", "bf16": False, "patience": None}


@pytest.fixture
def data(tmp_path, digests):
    return write_json_lines(tmp_path / "data.jsonl", [digest.to_dict() for digest in with_queries(digests)])


def command(verb, task, data, settings, *options):
    (config := data.with_name("recipe.yaml")).write_text(yaml.safe_dump(settings))
    return [verb, task, "--data", data, "--output", data.with_name("bundle"), "--config", config, *options]


def start(arguments, log):
    with log.open("w") as file:
        return psutil.Popen([*QA_RAY, *map(str, arguments)], start_new_session=True, stderr=file)


def curve(folder, name):
    points = {}
    for file in sorted(folder.glob("events.*")):
        records, place = file.read_bytes(), 0
        while (end := place + 12 + int.from_bytes(records[place : place + 8], "little")) + 4 <= len(records):
            event, place = Event.FromString(records[place + 12 : end]), end + 4
            points.update((event.step, value.simple_value) for value in event.summary.value if value.tag == name)
    return points


@pytest.mark.skipif(os.cpu_count() < 2, reason="two workers need two CPUs")
def test_two_workers_learn_what_one_does_though_a_worker_and_then_the_driver_are_killed(tmp_path, data, digests):
    settings = SMALL | {"epochs": 60, "batch_size": 6, "learning_rate": 2e-4, "validate_every": 10}
    arguments, output, log = (
        command("train", "labels", data, settings, "--workers", 2),
        tmp_path / "bundle",
        tmp_path / "log",
    )
    driver = start(arguments, log)

    def workers():
        return [child for child in driver.children(recursive=True) if child.name().startswith("ray::RayTrain")]

    wait_until(checkpoint_of(output).exists)
    first = workers()
    for worker in first:
        worker.suspend()
    assert len(first) == 2
    listening = {c.laddr.ip for worker in first for c in worker.net_connections() if c.status == psutil.CONN_LISTEN}
    assert {address.removeprefix("::ffff:") for address in listening} == {"127.0.0.1"}
    saved = checkpoint_of(output).stat().st_mtime_ns
    first[0].kill()
    first[1].resume()
    wait_until(lambda: not any(map(is_alive, first)) and checkpoint_of(output).stat().st_mtime_ns > saved)
    kill_all(driver)
    assert not output.exists()

    done = run(*arguments)
    assert "Step 10 of" not in done.stderr
    assert "Step 20 of" not in done.stderr
    assert set(json.loads(done.stdout)["after"]) == {"bleu4", "rougeL"}

    recipe, reports = load_recipe("labels", str(tmp_path / "recipe.yaml")), []
    articles = split("labels", with_queries(digests), [], recipe.validation_share)
    course, examples = plan_here(draw_up(recipe, None, articles.training, tmp_path), articles)
    fit(course, examples, tmp_path / "alone", report=reports.append)
    two, one = Bundle.open(output), Bundle.open(tmp_path / "alone")
    assert two.manifest.metrics == pytest.approx(one.manifest.metrics, rel=1e-3)
    assert all(np.allclose(two.weights()[name], weight, atol=2e-3) for name, weight in one.weights().items())
    drawn = curve(logs_of(output), "training_loss")
    assert drawn[reports[-1].step] == pytest.approx(reports[-1].loss, rel=1e-2)
    assert reports[-1].loss < 0.8 * reports[0].loss


def test_the_loop_mines_trains_from_the_shipped_weights_and_summarizes(tmp_path, pipeline):
    (cache := tmp_path / "cache" / "models").mkdir(parents=True)
    for shipped in (prepared_folder(Bundle.open(path)) for path in (PRESETS / "default").iterdir()):
        if shipped.exists():
            (cache / shipped.name).symlink_to(shipped)
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "QA_RAY_CACHE": str(cache.parent)}
    done = subprocess.run(
        [EXAMPLES / "loop.sh", tmp_path], env=environment, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr
    assert all(said in done.stderr for said in ("from the shipped weights", "Before: auc 0.", "After: auc 0."))
    assert "Halden Marine" in done.stdout
    assert Bundle.open(tmp_path / "models").manifest.tasks == ("attention",)


def test_a_sweep_survives_a_failed_trial_and_a_kill_and_keeps_the_best(tmp_path, data):
    rates = [0.01, 1e20, 1e-7, -1]
    settings = SMALL | {"epochs": 50, "batch_size": 16, "search": {"learning_rate": {"grid": rates}}}
    arguments, log = command("tune", "headlines", data, settings), tmp_path / "log"
    driver = start(arguments, log)
    wait_until(lambda: "Trial 2 failed: Training diverged" in log.read_text() or not is_alive(driver), 400)
    assert "Trial 1 finished" in log.read_text()
    kill_all(driver)

    done = run(*arguments)
    assert "1 of 4 trials to run" in done.stderr
    found = json.loads(done.stdout)
    ranked = [(trial["number"], trial["status"]) for trial in found["trials"]]
    assert ranked == [(1, "finished"), (3, "stopped"), (2, "failed"), (4, "failed")]
    best = Bundle.open(tmp_path / "bundle").manifest
    assert (best.settings["learning_rate"], best.metrics["validation_loss"]) == (
        0.01,
        found["trials"][0]["validation_loss"],
    )
    assert not list(logs_of(tmp_path / "bundle").rglob("*.safetensors"))


def test_a_plan_that_cannot_fit_is_refused(data):
    done = run(*command("train", "attention", data, SMALL, "--workers", 5000))
    assert done.returncode == 2
    assert "cannot fit 5000 workers" in done.stderr


@pytest.mark.parametrize(
    ("verb", "task", "settings", "cause"),
    [
        ("train", "embeddings", {}, "articles with queries"),
        ("train", "attention", SMALL | {"vectors": "missing.vec"}, "missing.vec"),
        ("tune", "attention", SMALL | {"search": {"lerning_rate": [1, 2]}}, "lerning_rate"),
    ],
)
def test_bad_input_is_refused_before_ray_starts(tmp_path, digests, verb, task, settings, cause):
    data = write_json_lines(tmp_path / "data.jsonl", [digest.to_dict() for digest in digests])
    done = run(*command(verb, task, data, settings))
    assert done.returncode == 2
    assert cause in done.stderr
    assert "Training on" not in done.stderr


def test_nothing_overwrites_a_bundle(tmp_path, data):
    (tmp_path / "bundle").mkdir()
    (tmp_path / "bundle" / "manifest.json").write_text("{}")
    for verb in ("train", "tune"):
        done = run(*command(verb, "attention", data, {}))
        assert done.returncode == 2
        assert "exists already" in done.stderr
