"""`qa-ray batch`, on a real Ray."""

import json
import shutil
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace

import psutil
import pyarrow as pa
import pyarrow.parquet
import pytest
from support import (
    EXAMPLES,
    QA_RAY,
    ROOT,
    contents,
    is_alive,
    json_lines,
    kill_all,
    run,
    titled,
    until_ctrl_c,
    wait_until,
    write_json_lines,
)

from qa_ray.backends.bundle import Bundle
from qa_ray.backends.models import PRESETS
from qa_ray.distributed.nodes import Node
from qa_ray.distributed.pools import plan_actors
from qa_ray.formats.corpora import read_corpus
from qa_ray.formats.parquet import read_parquet

NOTICE = "The Tolbrook bridge will close on June {} for repairs to its main cable."


@pytest.fixture(scope="module")
def example(tmp_path_factory, articles, pipeline):
    folder = tmp_path_factory.mktemp("batch")
    (source := folder / "articles").mkdir()
    extras = [{"tags": ["a", 1]}, {"tags": {"b": None}, "pairs": "?"}, {"tags": 1e300}, {"error": 10**30}]
    rows = [vars(article) | extra for article, extra in zip(articles, extras, strict=True)]
    write_json_lines(source / "a.jsonl", [*rows, {"id": "odd", "text": 7}, [3], {"id": "ferry", "text": "Too short."}])
    pyarrow.parquet.write_table(pa.table({"Body": [NOTICE.format(9)], "image": [b"\xff"]}), source / "b.parquet")
    command = ["batch", source, "--output", folder / "digests", "--attention"]
    return command, run(*command)


def test_batch_gives_the_same_digests_as_python_and_a_record_for_each_bad_row(example, digests):
    (_, source, _, output, _), done = example
    assert done.returncode == 1
    assert read_corpus(output)[:4] == digests
    odd, number, short, nameless = read_parquet(output / "part-00001.parquet")
    assert odd == {"id": "odd", "error": f"{source / 'a.jsonl'}:5: The text must be a string, not int."}
    assert "Expected a JSON object" in number["error"]
    assert (short["id"], short["pairs"], nameless["id"]) == ("ferry", [], f"{source / 'b.parquet'}:1")
    pairs = sum(len(digest.pairs) for digest in digests) + len(nameless["pairs"])
    assert json.loads(done.stdout) == {"articles": 8, "digests": 6, "without_pairs": 1, "pairs": pairs, "failures": 2}
    assert "Articles: 0 of 8 done" in done.stderr


def test_a_finished_run_is_never_changed_or_mixed_with_another(example, tmp_path):
    command, first = example
    before = contents(output := command[3])
    again = run(*command)
    assert (again.returncode, again.stdout) == (1, first.stdout)
    reader = Bundle.open(PRESETS / "default" / "reader")
    Bundle.write(tmp_path / "other", reader.manifest, {name: 2 * value for name, value in reader.weights().items()})
    for other, cause in [
        ([*command, EXAMPLES / "ferry.txt"], "other articles"),
        ([*command, "--models", tmp_path / "other"], "other models"),
        ([*command, "--pairs", 2], "other settings"),
        ([*command, tmp_path / "missing.jsonl"], "missing.jsonl is not a file or folder"),
        (["batch", output.parent, "--output", output], "also an input"),
        ([*command[:3], tmp_path / "runtime_resources/working_dir_files/job/out"], "which Ray deletes"),
    ]:
        refused = run(*other)
        assert refused.returncode == 2
        assert cause in refused.stderr
    assert contents(output) == before


def test_killing_a_worker_the_driver_and_a_node_loses_doubles_and_redoes_nothing(tmp_path, pipeline):
    texts = [NOTICE.format(1 + number % 8) for number in range(96)]
    source = write_json_lines(tmp_path / "a.jsonl", [{"id": "same", "text": text} for text in texts])
    output, found = tmp_path / "digests", tmp_path / "cluster.json"
    models = shutil.copytree(PRESETS / "default" / "reader", tmp_path / "models")

    def written():
        return {path.stem: path.stat().st_mtime_ns for path in output.glob("*.jsonl")}

    def wait_for_more(driver):
        count = len(written())
        wait_until(lambda: len(written()) > count or not is_alive(driver))
        assert len(written()) < 24, "it ended too soon to be interrupted"

    def actors(node):
        return titled(node.children(), "Summarizer")

    with until_ctrl_c([*QA_RAY, "local", sys.executable, ROOT / "tests/two_nodes.py", found]):
        wait_until(found.exists)
        cluster = json.loads(found.read_bytes())
        nodes = [psutil.Process(pid) for pid in cluster["nodes"]]
        job = [*QA_RAY, "local", sys.executable, ROOT / "jobs/batch.py", source, "--output", output, "--format=jsonl"]
        job += ["--pairs=1", "--models", models, "--address", cluster["address"]]

        driver = psutil.Popen(job, start_new_session=True)
        wait_until(lambda: all(map(actors, nodes)))
        models.rename(tmp_path / "away")  # so a worker that starts from now on cannot use the driver's copy
        wait_for_more(driver)
        (first,) = actors(nodes[0])
        first.kill()
        wait_until(lambda: not is_alive(first) and actors(nodes[0]))
        wait_for_more(driver)
        kill_all(driver)
        (tmp_path / "away").rename(models)
        kept = {receipt.stem: written()[receipt.stem] for receipt in output.glob(".qa-ray/part-*.json")}

        wait_until(lambda: not any(map(actors, nodes)))
        driver = psutil.Popen(job, stdout=subprocess.PIPE)
        wait_until(lambda: all(map(actors, nodes)))
        wait_for_more(driver)
        for process in [nodes[1], *nodes[1].children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        report = json.loads(driver.communicate(timeout=300)[0])

    digests = [row for path in sorted(output.glob("*.jsonl")) for row in json_lines(path.read_text())]
    expected = [replace(digest, id="same").to_dict() for digest in pipeline.summarize_many(texts[:8], pairs=1)]
    assert digests == expected * 12
    assert (report["articles"], report["failures"]) == (96, 0)
    assert kept
    assert kept.items() <= written().items()


def node(cpus, gpus=0, gigabytes=100, free=None):
    return Node(cpus, gpus, gigabytes * 1e9, cpus if free is None else free)


@pytest.mark.parametrize(
    ("nodes", "blocks", "asked", "plan"),
    [
        ([node(2)], 100, {}, (2, 1, False)),
        ([node(2)], 1, {}, (1, 2, False)),
        ([node(2, free=1.6)], 1, {}, (1, 1, False)),
        ([node(16, gigabytes=5)], 100, {}, (4, 4, False)),
        ([node(8), node(2)], 100, {"threads": 4}, (2, 4, False)),
        ([node(32), node(8, gpus=2), node(4, gpus=1)], 100, {}, (3, 4, True)),
        ([node(4, gpus=1)], 100, {"actors": 10}, (10, 4, True)),
        ([], 100, {"actors": 10}, (10, 1, False)),
    ],
)
def test_pools_are_sized_from_the_cluster(nodes, blocks, asked, plan):
    assert plan_actors(nodes, blocks, **asked) == plan
