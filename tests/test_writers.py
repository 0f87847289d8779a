"""Every way of writing digests, with any text at all in every field."""

import csv
import io
import json
import os
import pty
import re
import resource
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace

import lxml.html
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from rich.cells import cell_len
from rich.console import Console
from rich.text import Text
from support import QA_RAY

from qa_ray import Digest, Pair
from qa_ray.formats.corpora import read_corpus
from qa_ray.formats.digests import FORMATS
from qa_ray.formats.parquet import as_parquet
from qa_ray.formats.writers.display import heading, inert, one_line
from qa_ray.formats.writers.terminal import as_text
from qa_ray.records import Span

TRICKS = [
    *("</script>", "<!--", "<img src=x onerror=alert(1)>", "&amp;", "{{ 7 }}", '"', "'", "\\"),
    *("[x](y)", "![", "**", "_", "`", "~~", "# ", "1. ", "- ", "> ", "|", "---", "[bold]", ":smile:"),
    *("=1+1", "@SUM(A1)", "+", ";", ",", "\x1b[31m", "\x00", "\x85", "\u2028", "\u202e", "\ufeff"),
    *("\r\n", "\r", "\n", "\t", " ", "👩‍🚀", "e\u0301", "漢字"),
]
any_text = st.lists(st.sampled_from(TRICKS) | st.text(max_size=6), max_size=6).map("".join)
some_text = any_text.filter(one_line)
texts = st.lists(any_text, max_size=2).map(tuple)
briefly = settings(max_examples=60)


@st.composite
def any_digest(draw):
    text = draw(some_text)
    bounds = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted)
    spans = st.builds(lambda ends, score: Span(*ends, score), bounds, st.floats(0, 1))
    pairs = [
        Pair(
            **{name: draw(some_text) for name in ("question", "snippet")},
            **span._asdict(),
            label=draw(any_text),
            answer=span.of(text),
            queries=draw(texts),
        )
        for span in draw(st.lists(spans, max_size=2))
    ]
    return Digest(
        **{name: draw(st.none() | any_text) for name in ("id", "url", "title", "headline")},
        text=text,
        pairs=tuple(pairs),
        notes=draw(texts),
        attention=draw(st.none() | st.lists(spans, max_size=3).map(tuple)),
        unanswered=draw(st.none() | texts),
    )


FAILED = Digest(id="lost", error="It is <empty>.")
ADA = Digest(
    id="ada",
    text="Police allege that Adá won.",
    headline="A win",
    pairs=(Pair(question="Who won?", answer="Adá", start=19, end=22, snippet="Police allege that Adá won."),),
)


def written(kind, *digests):
    return "".join(FORMATS[kind].write(digests))


@settings(max_examples=100)
@given(st.lists(any_digest(), max_size=2))
def test_every_digest_survives_writing_and_reading(tmp_path_factory, digests):
    given_ones = [FAILED, *digests]  # a corpus passes over the failure
    files = {kind: written(kind, *given_ones).encode() for kind in ("json", "jsonl")}
    for kind, content in (files | {"parquet": as_parquet(given_ones)}).items():
        (path := tmp_path_factory.getbasetemp() / f"digests.{kind}").write_bytes(content)
        assert read_corpus(path) == digests


@briefly
@given(any_digest())
def test_markdown_renders_as_the_same_words_and_no_markup_of_theirs(digest):
    page = lxml.html.fragment_fromstring(MarkdownIt("js-default").render(written("markdown", digest)), "div")
    assert {element.tag for element in page.iter()} <= {"div", "h1", "h2", "p", "em", "strong", "blockquote"}
    for tag, field in [("h2", "question"), ("p/strong", "answer"), ("blockquote/p", "snippet")]:
        wanted = [line for pair in digest.pairs if (line := one_line(getattr(pair, field)))]
        assert [element.text_content().strip("\ufeff") for element in page.findall(tag)] == [
            line.strip("\ufeff") for line in wanted
        ]
    assert page.find("h1").text_content() == heading(digest)


def test_markdown_makes_no_link_of_a_bare_address():
    assert (
        written("markdown", Digest(headline="See https://www.news.example")) == "# See https\\://www\\.news.example\n"
    )


@briefly
@given(any_digest())
@example(replace(ADA, id=" =1+1", title='x;"@A1', headline="\t-2"))
def test_no_cell_is_a_formula_at_commas_or_semicolons(digest):
    content = written("csv", digest)
    for delimiter in ",;\t":
        cells = [cell for row in csv.reader(io.StringIO(content), delimiter=delimiter) for cell in row]
        assert not [cell for cell in cells if cell.lstrip().startswith(("=", "+", "-", "@"))]
    questions = [row["question"] for row in csv.DictReader(io.StringIO(content))]
    assert [question.replace("'", "") for question in questions] == (
        [one_line(pair.question).replace("'", "") for pair in digest.pairs] or [""]
    )


def test_csv_keeps_a_row_for_an_article_without_pairs():
    digests = ADA, Digest(id="short", text="Hi.", notes=("Too short.",)), FAILED
    rows = csv.DictReader(io.StringIO(written("csv", *digests)))
    assert [(row["id"], row["rank"], row["answer"], row["start"], row["notes"], row["error"]) for row in rows] == [
        ("ada", "1", "Adá", "19", "", ""),
        ("short", "", "", "", "Too short.", ""),
        ("lost", "", "", "", "", FAILED.error),
    ]


@briefly
@given(any_digest())
def test_json_ld_stays_within_its_script_element(digest):
    content = written("jsonld", digest)
    assert "<" not in content
    asked = [(entry["name"], entry["acceptedAnswer"]["text"]) for entry in json.loads(content)["mainEntity"]]
    assert asked == [(one_line(pair.question), one_line(pair.snippet)) for pair in digest.pairs]


def test_json_ld_is_a_faq_page_for_each_article_that_did_not_fail():
    answer = {"@type": "Answer", "text": "Police allege that Adá won."}
    page = {
        "@context": "https://schema.org",
        "@type": "FAQPage",
        "identifier": "ada",
        "headline": "A win",
        "mainEntity": [{"@type": "Question", "name": "Who won?", "acceptedAnswer": answer}],
    }
    assert json.loads(written("jsonld", ADA)) == page
    assert json.loads(written("jsonld", ADA, FAILED, ADA)) == [page, page]
    assert json.loads(written("jsonld", FAILED)) == []


@briefly
@given(any_digest())
def test_a_report_holds_each_character_at_its_offset_and_no_markup_of_the_articles(digest):
    def tags(report):
        return {(element.tag, name) for element in report.iter() for name in ("", *element.attrib)}

    report = lxml.html.fromstring(written("html", digest, FAILED))
    tame = replace(ADA, notes=("A note.",), attention=(Span(0, 6, 0.5),))
    assert tags(report) <= tags(lxml.html.fromstring(written("html", tame, FAILED)))
    assert len(report.findall(".//script")) == 1
    (article,) = report.find_class("article-text")
    assert (article.text, len(article.text)) == (inert(digest.text), len(digest.text))
    assert [element.text for element in report.find_class("question")] == [inert(p.question) for p in digest.pairs]
    assert [link.text for link in report.findall(".//nav//a")] == [heading(digest), "lost"]


@briefly
@given(any_digest(), st.integers(20, 60))
def test_a_terminal_gets_every_word_within_its_width_and_no_command(digest, width):
    shown = "".join(as_text([digest], Console(width=width, no_color=True)))
    assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]", shown)
    assert all(cell_len(line) <= width for line in shown.split("\n"))
    for pair in digest.pairs:
        assert "".join(one_line(pair.question).split()) in "".join(shown.split())


def summarize_a_notice(*options, text="Too short for pairs.", **how):
    command = [*QA_RAY, "summarize", "-", *options]
    return subprocess.run(command, input=text, stderr=subprocess.PIPE, text=True, **how)


def on_a_terminal(**environment):
    screen, terminal = pty.openpty()
    inherited = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
    summarize_a_notice(stdout=terminal, env=inherited | {"TERM": "xterm", "COLUMNS": "40"} | environment, check=True)
    os.close(terminal)
    shown = b""
    with open(screen, "rb", buffering=0) as reading, suppress(OSError):  # Linux's way of saying that it is all
        while piece := reading.read(4096):
            shown += piece
    return shown.decode().replace("\r\n", "\n")


@pytest.mark.usefixtures("pipeline")
def test_a_terminal_gets_colour_unless_it_declines():
    coloured, plain = on_a_terminal(), on_a_terminal(NO_COLOR="1")
    assert "\x1b[" in coloured
    assert "\x1b" not in plain
    assert Text.from_ansi(coloured).plain.strip() == plain.strip()
    assert max(map(len, plain.splitlines())) <= 40


@pytest.mark.usefixtures("pipeline")
def test_a_csv_file_replaces_a_private_one_in_kind_and_opens_in_excel(tmp_path):
    (path := tmp_path / "pairs.csv").touch(0o600)
    assert summarize_a_notice("--format=csv", "--output", path).returncode == 0
    assert path.read_bytes().startswith(b"\xef\xbb\xbfid,url,")
    assert path.read_bytes().count(b"\xef\xbb\xbf") == 1
    assert path.stat().st_mode & 0o777 == 0o600


@pytest.mark.usefixtures("pipeline")
def test_a_report_has_its_attention_map_unasked_and_outlasts_a_disk_that_fills(tmp_path):
    path, notice = tmp_path / "report.html", "The Tolbrook bridge will close on June 9 for repairs."
    summarize_a_notice("--format=html", "--pairs=1", "--output", path, text=notice, check=True)
    (article,) = lxml.html.fromstring(good := path.read_bytes()).find_class("article-text")
    assert len(article.get("data-attention").split()) == len(notice.split())
    done = summarize_a_notice(
        "--format=html", "--output", path, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))
    )
    assert (done.returncode, done.stderr) == (1, f"Error: Could not write {path}: File too large.\n")
    assert [(file, file.read_bytes()) for file in tmp_path.iterdir()] == [(path, good)]


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.usefixtures("pipeline")
def test_standard_output_may_be_full_or_closed():
    with open("/dev/full", "w") as full:
        done = summarize_a_notice(stdout=full)
    assert (done.returncode, done.stderr) == (1, "Error: Could not write the output: No space left on device.\n")
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "w") as closed:
        done = summarize_a_notice(stdout=closed)
    assert (done.returncode, done.stderr) == (1, "")
