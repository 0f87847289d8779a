import json
import subprocess
from dataclasses import replace

import pytest
from support import EXAMPLES, QA_RAY, ROOT, json_lines, run, write_json_lines

pytestmark = pytest.mark.usefixtures("pipeline")  # so that the models are prepared


def test_the_command_gives_the_same_digests_as_python(ferry, digests):
    done = run("summarize", "-", EXAMPLES / "articles.jsonl", "--format", "json", "--attention", stdin=ferry.encode())
    assert (done.returncode, done.stderr) == (0, "")
    assert json.loads(done.stdout) == [digest.to_dict() for digest in [replace(digests[0], id="stdin"), *digests[1:]]]


@pytest.mark.parametrize("kind", ["text", "markdown"])
def test_formats_for_people_show_every_pair(digests, kind):
    shown = " ".join(run("summarize", EXAMPLES / "ferry.txt", "--format", kind).stdout.replace("\\", "").split())
    for part in (
        digests[0].headline,
        *(p for pair in digests[0].pairs for p in (pair.question, pair.answer, pair.label)),
    ):
        assert part in shown


def test_bad_inputs_are_named_and_the_rest_is_written(tmp_path):
    bad = {
        "empty.txt": (b"", "empty"),
        "binary.txt": (bytes(range(256)) * 9, "binary"),
        "latin.txt": ("The café opened.".encode("latin-1"), "UTF-8"),
        "long.txt": (b"word " * 60_000, "250,000"),
        "broken.jsonl.gz": (b"not gzip", "gzip"),
    }
    for name, (content, _) in bad.items():
        (tmp_path / name).write_bytes(content)
    inputs = [*(tmp_path / name for name in bad), tmp_path / "missing.txt", EXAMPLES / "ferry.txt"]
    done = run("summarize", *inputs, "--format", "jsonl", "--output", tmp_path / "out.jsonl")
    *failed, good = json_lines((tmp_path / "out.jsonl").read_text(encoding="utf-8"))
    assert (done.returncode, done.stdout) == (1, "")
    assert good["pairs"]
    for record, cause in zip(failed, [*(cause for _, cause in bad.values()), "No such file"], strict=True):
        assert cause in record["error"]
        assert f"{record['id']}: {record['error']}" in done.stderr


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--pears", "3"], "--pairs"),
        (["--pairs", "51"], "50"),
        (["--format", "yaml"], "jsonl"),
        (["--preset", "best"], "default"),
        (["--models", "nowhere"], "manifest.json"),
        (["--output", EXAMPLES / "ferry.txt"], "also an input"),
    ],
)
def test_wrong_usage(options, cause):
    done = run("summarize", EXAMPLES / "ferry.txt", *options)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr


def test_the_output_may_not_become_its_folders_next_input(tmp_path):
    assert run("summarize", tmp_path, "--format", "jsonl", "--output", tmp_path / "out.jsonl").returncode == 2


def test_each_digest_is_written_before_the_next_line_is_sent(articles):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*QA_RAY, "summarize", "-", "--format", "jsonl"], text=True, **pipes) as process:
        for article in articles[1:]:
            print(json.dumps({"id": article.id, "text": article.text}), file=process.stdin, flush=True)
            assert json.loads(process.stdout.readline())["id"] == article.id
        process.stdout.close()  # as `head` does
        print(json.dumps({"text": articles[1].text}), file=process.stdin, flush=True)
        assert process.stderr.read() == ""


def test_the_readme_shows_the_real_output():
    done = subprocess.run([*QA_RAY, "summarize", "examples/ferry.txt"], cwd=ROOT, capture_output=True, check=True)
    assert done.stdout.decode().split("\n")[0] in (ROOT / "README.md").read_text(encoding="utf-8")


def test_evaluate_prints_figures_and_writes_predictions(tmp_path, digests):
    data = write_json_lines(tmp_path / "data.jsonl", [digest.to_dict() for digest in digests])
    done = run("evaluate", "pairs", "--data", data, "--predictions", tmp_path / "out.jsonl")
    figures = json.loads(done.stdout)
    assert (figures["hit_rate"], figures["verbatim"], figures["grounded"]) == (100, 100, 100)
    predicted = json_lines((tmp_path / "out.jsonl").read_text(encoding="utf-8"))
    assert predicted == [replace(digest, attention=None).to_dict() for digest in digests]
