import gzip
import json

import pytest
from support import write_json_lines

from qa_ray import Article, InputError, Pair, ReadOptions
from qa_ray.formats.articles import read_articles
from qa_ray.formats.corpora import read_corpus

RECORDS = [{"id": "a", "text": "Café one."}, {"id": "b", "text": "Two."}]
LINES = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)


def read(path, content):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(read_articles([str(path)]))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", LINES),
        ("A.JSONL", "\ufeff\r\n" + LINES.replace("\n", "\r\n\r\n")),
        ("a.jsonl.gz", gzip.compress(LINES.encode())),
        ("a.jsonl", LINES.replace('"text"', '"Content"').replace('"id"', '"ID"')),
        ("a.json", LINES),
        ("a.jsonl", json.dumps(RECORDS, indent=2)),
        ("a.json", json.dumps(RECORDS, indent=2)),
        ("no-suffix", "\n" + LINES),
        ("no-suffix", json.dumps(RECORDS)),
        ("a.json", "\n" + LINES),
        ("a.jsonl", LINES.replace('"text"', '"text": "", "content"')),
    ],
    ids=range(11),
)
def test_ways_of_saving_the_same_articles(tmp_path, name, content):
    assert read(tmp_path / name, content) == [Article(**record) for record in RECORDS]


def test_text_keeps_its_line_ends_and_loses_its_byte_order_mark(tmp_path):
    assert [article.text for article in read(tmp_path / "a.txt", "\ufeffOne.\r\nTwo.")] == ["One.\r\nTwo."]


@pytest.mark.parametrize(
    ("line", "cause"),
    [("{oops", "JSON"), ("7", "object"), ('{"txt": "x"}', "txt"), ("[" * 100_000, "JSON"), ("x" * 5_000_100, "limit")],
    ids=["syntax", "number", "field", "deep", "long"],
)
def test_a_bad_line_is_named_and_loses_no_other(tmp_path, line, cause):
    first, second = LINES.splitlines()
    one, bad, two = read(tmp_path / "a.jsonl", f"{first}\n{line}\n{second}")
    assert (one.id, two.id) == ("a", "b")
    assert bad.id.endswith("a.jsonl:2")
    assert cause in bad.error


@pytest.mark.parametrize("name", ["a.json", "no-suffix"])
def test_one_object_over_several_lines_or_a_broken_first_line(tmp_path, name):
    assert read(tmp_path / name, '{"id": "b",\n "text": "Two."}') == [Article(id="b", text="Two.")]
    bad, *good = read(tmp_path / name, '\n{"id": oops\n' + LINES)
    assert bad.id.endswith(":2")
    assert good == [Article(**record) for record in RECORDS]


@pytest.mark.parametrize("source", ["", "Not a path but an article. " * 20])
def test_an_argument_that_is_no_path_fails_alone(source):
    (failed,) = read_articles([source])
    assert failed.error


@pytest.mark.parametrize("content", [b"null", b"{oops", b'{"data": 5}', b'{"text": 5}'])
def test_a_corpus_that_is_not_one_is_refused(tmp_path, content):
    (tmp_path / "a.json").write_bytes(content)
    with pytest.raises(InputError, match=r"a\.json"):
        read_corpus(tmp_path / "a.json")


def test_a_folder_is_read_in_order_without_hidden_files(tmp_path):
    for name in ("b.txt", "a.md", ".c.txt", "d.png"):
        (tmp_path / name).write_text(name)
    assert [article.text for article in read_articles([str(tmp_path)])] == ["a.md", "b.txt"]


def test_squad_is_read_as_digests(tmp_path):
    asked = [
        {"question": "Who won?", "answers": [{"text": "Ada", "answer_start": 0}]},
        {"question": "Who lost?", "answers": []},
    ]
    path = tmp_path / "squad.json"
    path.write_text(json.dumps({"data": [{"title": "T", "paragraphs": [{"context": "Ada won.", "qas": asked}]}]}))
    (digest,) = read_corpus(path)
    assert digest.pairs == (Pair(question="Who won?", answer="Ada", start=0, end=3),)
    assert digest.unanswered == ("Who lost?",)


def test_a_corpus_with_a_wrong_offset_is_refused_by_line(tmp_path):
    wrong = {"text": "Ada won.", "pairs": [{"question": "Who?", "answer": "Ada", "start": 1, "end": 4}]}
    with pytest.raises(InputError, match=r"jsonl:2: .*'Ada' is not at 1:4"):
        read_corpus(write_json_lines(tmp_path / "a.jsonl", [{"text": "Fine."}, wrong]))


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ({"question": "Who?", "answers": [{"text": "Ada", "answer_start": 1}]}, "the answer 'Ada' is not at 1:4"),
        ({"question": None, "answers": [{"text": "Ada", "answer_start": 0}]}, "not in SQuAD's layout"),
    ],
)
def test_a_fault_in_squad_is_named_by_paragraph(tmp_path, asked, cause):
    paragraphs = [{"context": "Ada won.", "qas": qas} for qas in ([], [asked])]
    (path := tmp_path / "squad.json").write_text(json.dumps({"data": [{"title": "T", "paragraphs": paragraphs}]}))
    with pytest.raises(InputError, match=f"json:1: article 1, paragraph 2: {cause}"):
        read_corpus(path)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_digests_in_another_encoding_are_asked_for_and_then_read(tmp_path, encoding):
    (path := tmp_path / "a.jsonl").write_text('{"text": "Café one.", "pairs": []}', encoding)
    with pytest.raises(InputError, match=r"a\.jsonl.*--encoding"):
        read_corpus(path)
    assert read_corpus(path, ReadOptions(encoding=encoding))[0].text == "Café one."


def test_a_headline_is_the_title_of_an_article_to_train_on(tmp_path):
    (digest,) = read_corpus(write_json_lines(tmp_path / "a.jsonl", [{"text": "<p>Ada won.</p>", "headline": "A win"}]))
    assert (digest.title, digest.text) == ("A win", "Ada won.")


def test_an_empty_corpus_is_told_of(tmp_path):
    (path := tmp_path / "a.jsonl").touch()
    assert read_corpus(path, ReadOptions(say=(said := []).append)) == []
    assert said == [f"{path} is empty."]


def test_a_long_document_on_one_line_is_read_whole(tmp_path):
    records = [{"id": str(number), "text": "Word. " * 10_000} for number in range(100)]
    assert read(tmp_path / "many.json", json.dumps(records)) == [Article(**record) for record in records]
    paragraphs = [{"context": record["text"], "qas": []} for record in records]
    (tmp_path / "squad.json").write_text(json.dumps({"data": [{"title": "Words", "paragraphs": paragraphs}]}))
    assert len(read_corpus(tmp_path / "squad.json")) == 100


def test_a_first_line_over_the_limit_costs_no_other(tmp_path):
    refused, *rest = read(tmp_path / "many.jsonl", json.dumps({"text": "x" * 11_000_000}) + "\n" + LINES)
    assert "over the limit" in refused.error
    assert rest == [Article(**record) for record in RECORDS]
