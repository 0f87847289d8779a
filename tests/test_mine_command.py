"""`qa-ray mine`, on a real Ray."""

import csv
import json
import subprocess

import psutil
import pyarrow.parquet
import pytest
from support import EXAMPLES, QA_RAY, contents, json_lines, kill_all, run, wait_until, write_json_lines

from qa_ray.backends.models import Models, ModelSettings
from qa_ray.evaluation.mining import logged_queries, mined
from qa_ray.formats.corpora import read_corpus
from qa_ray.mining.settings import MiningSettings

ARTICLES, QUERIES = EXAMPLES / "articles.jsonl", EXAMPLES / "queries.csv"


def mine(output, *options, articles=ARTICLES, queries=QUERIES):
    return ["mine", "--articles", articles, "--queries", queries, "--output", output, *options]


def step(report, name):
    return next(step for step in report["steps"] if step["step"] == name)


@pytest.fixture(scope="module")
def example_rows():
    with QUERIES.open(newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def expected():
    """The example, mined in this process."""
    articles = read_corpus(ARTICLES)
    return mined(Models(ModelSettings()), articles, logged_queries(QUERIES, articles, MiningSettings()))


@pytest.fixture(scope="module")
def example(tmp_path_factory, expected):
    output = tmp_path_factory.mktemp("example") / "mined"
    return output, run(*mine(output))


def test_the_example_gives_on_ray_what_it_gives_in_one_process(example, expected):
    output, done = example
    assert done.returncode == 0
    assert read_corpus(output) == expected
    assert pyarrow.parquet.read_table(output)["id"].to_pylist() == ["library", "bees", "cup"]
    assert all(len(digest.pairs) >= 3 and digest.unanswered for digest in expected)
    assert (expected[2].pairs[0].label, expected[2].pairs[0].answer) == ("Northern Cup winner", "Redcliff United")


def test_the_report_accounts_for_every_row(example, example_rows):
    report = json.loads(example[1].stdout)
    assert step(report, "Read the log")["kept"] == len(example_rows)
    assert step(report, "Screen")["dropped"] == {"may hold personal data": 1}
    assert step(report, "Join to articles")["kept"] == len(example_rows) - 2
    assert "88731" not in example[1].stderr + repr([digest.to_dict() for digest in read_corpus(example[0])])


def test_a_finished_run_is_never_changed_or_mixed_with_another(example, tmp_path):
    output, first = example
    before = contents(output)
    again = run(*mine(output))
    assert (again.returncode, again.stdout) == (0, first.stdout)
    (other := tmp_path / "other.csv").write_text("article,query\ncup,who won")
    for command, cause in [
        (mine(output, queries=other), "other queries"),
        (mine(output, "--config", "paper"), "other settings"),
        (mine(output, "--format", "jsonl"), "other format"),
        (mine(tmp_path), "holds other files"),
    ]:
        refused = run(*command)
        assert refused.returncode == 2
        assert cause in refused.stderr
    assert contents(output) == before


def test_a_log_without_pages_is_matched_and_bad_input_loses_nothing_else(tmp_path, example_rows, expected):
    rows = [f"{row['query']},{row['impressions']}" for row in example_rows]
    (log := tmp_path / "Queries.csv").write_text("\n".join(["Top queries,Impressions", "a,b,c", *rows]))
    (articles := tmp_path / "articles.jsonl").write_text('{"id": "cut\n' + ARTICLES.read_text())
    done = run(*mine(tmp_path / "mined", "--format", "jsonl", articles=articles, queries=log))
    assert done.returncode == 1
    assert f"{log}:2" in done.stderr
    failed, *digests = json_lines((tmp_path / "mined" / "part-00000.jsonl").read_text())
    assert "Not valid JSON" in failed["error"]
    assert [digest["pairs"][0]["answer"] for digest in digests] == [digest.pairs[0].answer for digest in expected]
    assert step(json.loads(done.stdout), "Join to articles")["dropped"]["fit no article"] >= 1
    assert "tide" not in repr(digests)


def test_a_killed_run_is_finished_with_no_digest_lost_or_doubled(tmp_path, example_rows, expected):
    originals, copies = json_lines(ARTICLES.read_text()), range(8)
    articles = write_json_lines(tmp_path / "a.jsonl", [a | {"id": f"{a['id']}{n}"} for n in copies for a in originals])
    rows = [row | {"article": f"{row['article']}{n}"} for n in copies for row in example_rows]
    output = tmp_path / "mined"
    command = mine(output, "--format", "jsonl", articles=articles, queries=write_json_lines(tmp_path / "q.jsonl", rows))

    process = psutil.Popen([*QA_RAY, *command], start_new_session=True, stderr=subprocess.DEVNULL)
    wait_until(lambda: any(output.glob(".qa-ray/part-*.json")))
    kill_all(process)
    finished = [output / f"{receipt.stem}.jsonl" for receipt in output.glob(".qa-ray/part-*.json")]
    written = [path.stat().st_mtime_ns for path in finished]
    assert len(finished) < 6

    report = json.loads(run(*command).stdout)
    digests = read_corpus(output)
    assert [digest.id for digest in digests] == [f"{article['id']}{n}" for n in copies for article in originals]
    assert [digest.pairs for digest in digests] == [digest.pairs for digest in expected] * len(copies)
    assert [path.stat().st_mtime_ns for path in finished] == written
    assert (report["digests"], step(report, "Read the log")["kept"]) == (len(digests), len(rows))


def test_an_empty_result_explains_itself(tmp_path):
    (log := tmp_path / "log.csv").write_text("url,query\nhttps://elsewhere.example/a,who won the cup\n")
    done = run(*mine(tmp_path / "mined", queries=log))
    assert done.returncode == 0
    assert "No pairs. Nothing passed the step 'Join to articles'" in done.stderr
    assert len(pyarrow.parquet.read_table(tmp_path / "mined")) == 0
