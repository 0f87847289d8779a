"""Articles in every format, as publishers export them and as people save them."""

import codecs
import csv
import gzip
import io
import json
import pickle
import subprocess
import sys
import textwrap
import unicodedata
import zipfile
from dataclasses import replace
from html import escape

import pyarrow as pa
import pytest
import saved_files as saved
from hypothesis import given, settings
from hypothesis import strategies as st
from support import EXAMPLES

from qa_ray import Article, Digest, InputError, ReadOptions, limits, read_articles
from qa_ray.formats.articles import read_upload
from qa_ray.formats.corpora import read_corpus
from qa_ray.formats.pages import article_from_html

BRIDGE = Article(
    id="bridge",
    title="Café bridge to close; traders & drivers warned",
    url="https://news.example/bridge?a=1&copy=2",
    text='"We had no choice," said Zoë Marr, the engineer who found that the main cable of the Tolbrook bridge had '
    "rusted through in three places.\n\nThe bridge will close on June 9; repairs will cost £2 million & take a "
    "year. A ferry will carry people over the river in the meantime, and cars must go round by the mill at Anner.",
)
CHOIR = Article(
    id="choir",
    title="Choir wins, at last",
    url="https://news.example/choir",
    text="The Anner Valley choir has won the county cup at its ninth attempt, with a song that its oldest member "
    "wrote during last winter’s floods.\n\nThe judges praised the tenors, who had rehearsed in a barn since "
    "February. The choir will sing again on Saturday, in the square, to raise money for a new hall.",
)
BOTH = [BRIDGE, CHOIR]
ROWS = saved.rows_of(BOTH)
HEADER, *BODY = ROWS
CSV = saved.delimited(ROWS)
CRAWL = [saved.response(article.url, saved.page(article)) for article in BOTH]

ONE_ARTICLE = {"a.html": saved.page(BRIDGE), "a.mhtml": saved.mhtml(BRIDGE), "a.md": saved.markdown(BRIDGE)}
TEXT_FILES = {
    "a.jsonl": saved.json_lines(BOTH),
    "a.json": saved.json_feed(BOTH),
    "a.rss": saved.rss(BOTH),
    "a.atom": saved.atom(BOTH),
    "a.csv": CSV.replace(b"\r\n", b"\n"),
    "a.tsv": saved.delimited(ROWS, delimiter="\t", lineterminator="\n"),
    "a.html": ONE_ARTICLE["a.html"],
    "a.md": ONE_ARTICLE["a.md"],
}
FILES = TEXT_FILES | ONE_ARTICLE
FILES |= {"a.xlsx": saved.workbook(News=ROWS), "a.parquet": saved.parquet_of(BOTH), "a.warc": saved.warc(CRAWL)}


def read(name, content, **options):
    return list(read_upload(name, content.encode() if isinstance(content, str) else content, ReadOptions(**options)))


def without_ids(records):
    return [replace(record, id=None) for record in records]


def assert_holds_its_articles(name, records):
    assert without_ids(records) == without_ids([BRIDGE] if name in ONE_ARTICLE else BOTH)


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_articles(tmp_path, name):
    (tmp_path / name).write_bytes(FILES[name])
    assert_holds_its_articles(name, read_articles(tmp_path / name))
    assert_holds_its_articles(name, read("a.zip", saved.zipped({name.upper(): FILES[name], "logo.png": b""})))


@pytest.mark.parametrize("name", [*TEXT_FILES, "a.warc"])
def test_gzip(name):
    assert_holds_its_articles(name, read(f"{name}.gz", gzip.compress(FILES[name])))


@pytest.mark.parametrize("name", ["a.html", "a.rss", "a.atom", "a.json", "a.warc"])
def test_a_file_with_no_suffix_is_known_by_its_start(name):
    assert_holds_its_articles(name, read("stdin", FILES[name]))


@pytest.mark.parametrize("name", TEXT_FILES)
@pytest.mark.parametrize(
    "resave",
    [
        lambda content: codecs.BOM_UTF8 + content,
        lambda content: content.replace(b"\n", b"\r\n"),
        lambda content: content.replace(b"\n", b"\r"),
        lambda content: b"\n \n" + content + b"\n\n",
    ],
    ids=["byte-order mark", "Windows", "old Mac", "blank lines"],
)
def test_ways_of_saving_any_text_file(name, resave):
    assert_holds_its_articles(name, read(name, resave(FILES[name])))


@pytest.mark.parametrize("encoding", ["iso-8859-1", "windows-1252", "koi8-r", "utf-16"])
def test_a_page_or_feed_is_read_in_the_encoding_that_it_declares(encoding):
    assert_holds_its_articles("a.html", read("a.html", saved.page(BRIDGE, encoding)))
    assert read("a.rss", saved.rss(BOTH, encoding)) == BOTH


def test_a_page_that_is_not_in_its_declared_encoding_says_so():
    (article,) = read("a.html", saved.page(BRIDGE).decode().encode("cp1252"))
    assert "declared encoding: 2" in article.notes[0]


def test_a_page_that_is_nested_past_the_parsers_depth_says_so():
    (article,) = read("a.html", "<html><article>" + f"<div><p>{CHOIR.text}</p>" * 300)
    assert "too deeply" in article.notes[0]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
@pytest.mark.parametrize("name", ["a.csv", "a.md", "a.jsonl", "a.json"])
def test_another_encoding_is_asked_for_and_then_read(name, encoding):
    clean = FILES[name].decode()
    if name == "a.jsonl":
        clean = "\n".join(json.dumps(json.loads(line), ensure_ascii=False) for line in clean.splitlines())
    if name == "a.json":
        clean = json.dumps(json.loads(clean), ensure_ascii=False)
    assert all("--encoding" in record.error for record in read(name, clean.encode(encoding)))
    assert_holds_its_articles(name, read(name, clean.encode(encoding), encoding=encoding))


def test_wrapped_lines_and_decomposed_accents_in_a_page():
    wrapped = "\n\n".join(textwrap.fill(paragraph, 40) for paragraph in BRIDGE.text.split("\n\n"))
    (article,) = read("a.html", saved.page(replace(BRIDGE, text=unicodedata.normalize("NFD", wrapped))))
    assert unicodedata.normalize("NFC", article.text) == BRIDGE.text


def test_a_page_keeps_its_sentences_whole():
    wrapped = "<br><br>\n".join(textwrap.fill(escape(paragraph), 40) for paragraph in CHOIR.text.split("\n\n"))
    linked = saved.as_html(CHOIR.text).replace("the tenors", '<span class="link"><a href="/t">the tenors</a></span>')
    for body in (wrapped, linked):
        assert read("a.html", f'<html><body><div class="post-body">{body}</div></body></html>')[0].text == CHOIR.text


@pytest.mark.parametrize(
    "rows",
    [
        [["Content"], [], ["Exported by", "Ada"], *ROWS],
        [HEADER, BODY[0], [], ["", "", "", ""], BODY[1], ["", "", "", ""]],
        [HEADER, BODY[0], HEADER, BODY[1]],
        [[" ID", "Headline ", "Permalink", "Article Body"], *BODY],
        [[*reversed(row), "other", ""] for row in ROWS],
        [["", *row] for row in ROWS],
        [[*HEADER, "Content"], *([*row[:3], "", saved.as_html(row[3])] for row in BODY)],
    ],
    ids=["title", "empty rows", "joined", "names", "order", "margin", "HTML"],
)
def test_ways_of_laying_out_a_table(rows):
    assert read("a.xlsx", saved.workbook(News=rows)) == BOTH
    for separator in ",;\t|":
        assert read("a.csv", saved.delimited(rows, delimiter=separator)) == BOTH
    assert read("a.csv", b"sep=,\n" + saved.delimited(rows, quoting=csv.QUOTE_ALL)) == BOTH


@pytest.mark.parametrize(
    ("name", "save"), [("a.csv", saved.delimited), ("a.xlsx", lambda rows: saved.workbook(News=rows))]
)
def test_a_row_whose_type_is_a_columns_usual_name_is_not_the_header(name, save):
    rows = [[number, "story", article.text] for number, article in enumerate(BOTH)]
    assert [article.text for article in read(name, save([["", "type", "text"], *rows]))] == [BRIDGE.text, CHOIR.text]
    (failed,) = read(name, save([["", "type", "Copy"], *rows]))
    assert "Found: type, Copy. Name it with --column" in failed.error


def test_a_tsv_that_quotes_nothing_and_a_single_column():
    texts = ['"No," she said, twice.', '"Yes, and it is open', "Third, and last."]
    for content in ("text\n" + "\n".join(texts), "text\tid\n" + "\n".join(f"{text}\t1" for text in texts)):
        assert [article.text for article in read("a.tsv", content)] == texts


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ('x,,,"Never closed', "not closed"),
        ("x,,,One, two", "5 cells"),
        (",Title,,", "empty"),
        ("x,,," + "y" * 5_000_001, "limit"),
    ],
    ids=["quote", "comma", "empty", "long"],
)
def test_a_bad_row_is_named_and_loses_no_other(row, cause):
    bad, *good = read("a.csv", CSV.replace(b"\r\n", f"\r\n{row}\r\n".encode(), 1))
    assert (bad.id, good) == ("a.csv:2", BOTH)
    assert cause in bad.error


@pytest.mark.parametrize(
    ("name", "save"),
    [
        ("a.csv", saved.delimited),
        ("a.xlsx", lambda rows: saved.workbook(News=rows)),
        ("a.parquet", lambda rows: saved.parquet(rows[0], *([cell] for cell in rows[1]))),
        ("a.json", lambda rows: json.dumps({"articles": [dict(zip(*rows, strict=True))]})),
    ],
)
def test_columns_of_other_names(name, save):
    content = save([["id", "Überschrift", "url", "Copy"], BODY[0]])
    assert "Überschrift, url, Copy. Name it with --column text=" in read(name, content)[0].error
    assert read(name, content, columns={"text": "copy", "title": "ÜBERSCHRIFT"}) == [BRIDGE]
    (record,) = read(name, content, columns={"text": "copy", "title": "Hed"}, say=(said := []).append)
    assert '"Hed"' in (said[0] if name == "a.json" else record.error)
    (record,) = read(name, content, columns={"text": "copy", "id": "Key"}, say=said.append)
    assert '"Key"' in (said[1] if name == "a.json" else record.error)


@pytest.mark.parametrize("options", [{"columns": {"body": "x"}}, {"encoding": "klingon"}, {"encoding": "hex"}])
def test_a_wrong_option_is_refused(options):
    with pytest.raises(InputError):
        ReadOptions(**options)


def test_a_workbook_tells_of_other_sheets_and_full_cells():
    sheets = {"Notes": [["Made in June"]], "News": [["text"], ["word " * 6553 + "wo"]], "Empty": []}
    (article,) = read("a.xlsx", saved.workbook(**sheets), say=(said := []).append)
    assert article.id == "a.xlsx:News:2"
    assert "cut short" in article.notes[0]
    assert "Notes" in said[0]


def test_json_as_databases_and_wordpress_export_it():
    plain = dict(zip(HEADER, BODY[0], strict=True))
    wrapped = {"title": {"rendered": escape(BRIDGE.title)}, "content": {"rendered": saved.as_html(BRIDGE.text)}}
    for record in (
        plain | {"_id": {"$oid": "5f"}},
        plain | {"_id": "5f", "@id": "x"},
        {"id": BRIDGE.id, "link": BRIDGE.url, "guid": {"rendered": "x"}} | wrapped,
    ):
        assert read("a.json", json.dumps([record])) == [BRIDGE]
    assert read("a.json", '{"_id": "5f", "text": "Words."}', columns={"id": "_id"})[0].id == "5f"


def test_a_digests_own_headline_is_not_taken_for_its_title():
    digest = Digest(id="a", text="Words.", headline="Written")
    assert read("a.json", json.dumps(digest.to_dict())) == [Article(id="a", text="Words.")]


@pytest.mark.parametrize("field", saved.COLUMNS)
def test_a_field_of_the_wrong_type_is_an_error_that_can_be_sent_to_a_worker(field):
    (failed,) = read("a.jsonl", f'{{"text": "Words.", "{field}": {"[" * 800 + "]" * 800}}}')
    assert f"The {field} must be a string, not list" in pickle.loads(pickle.dumps(failed)).error


def test_odd_columns_of_parquet_cost_no_more_than_their_rows():
    bad = pa.array([b"\xff", b"Two."]).view(pa.string())
    texts, lists = pa.array(["One.", "Two."]), pa.ListArray.from_arrays([0, 1, 2], bad)
    times = pa.array([2**62, 0], pa.timestamp("us"))

    def outcomes(names, *columns):
        return [
            getattr(record, "error", None) or record.text
            for record in read("a.parquet", saved.parquet(names, *columns))
        ]

    assert outcomes(["text", "body", "x", "x", "link"], texts, lists, times, bad, lists) == ["One.", "Two."]
    assert outcomes(["text", "text"], texts, texts) == ["One.", "Two."]
    assert outcomes(["text"], bad.dictionary_encode()) == ["\udcff", "Two."]
    for names, columns, cause in [
        (["text", "id"], [texts, times], "The id cannot be read"),
        (["text", "text"], [texts, ["Other.", "Two."]], "disagree"),
    ]:
        first, second = outcomes(names, *columns)
        assert (cause in first, second) == (True, "Two.")


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("<p>One\ntwo.</p><script>x()</script><ul><li><p>Three</p></li><li></li></ul>", "One two.\n\n- Three"),
        (
            "One <b>bold</b>ly.\n\nTwo<br>Three, and then the rest of it.",
            "One boldly.\n\nTwo\n\nThree, and then the rest of it.",
        ),
        ('<div class="wp-caption"><img src="a"><p>A gull.</p></div><p>One.</p>', "One."),
        ('[caption id="a"]<img src="a"> A gull.[/caption]One.', "One."),
        ('<div class="tag-credit-unions"><p>One.</p><p class="photo-credit">Ada Marr</p></div>', "One."),
        ("Fish &amp; chips&#8217; ?a=1&copy=2", "Fish & chips’ ?a=1&copy=2"),
        ("Type <p> or </script>, if 1 < 2.\r\n", "Type <p> or </script>, if 1 < 2.\r\n"),
        (saved.page(CHOIR).decode(), CHOIR.text),
    ],
    ids=["blocks", "WordPress", "caption", "shortcode", "credit", "entities", "no markup", "page"],
)
def test_a_body_that_holds_html_is_cleaned(body, text):
    assert read("a.json", json.dumps({"content": body}))[0].text == text


def test_markdown_is_read_as_it_is_shown():
    source = "+++\ntitle = 'Open'\n+++\n## Hours\n\nIt *opens* at [nine](https://a.example),\nnot ten.\n\n* Daily\n"
    assert read("a.md", source) == [
        Article(id="a.md", title="Open", text="Hours\n\nIt opens at nine, not ten.\n\n- Daily")
    ]
    assert read("a.md", "No marks\r\nat all.\n")[0].text == "No marks\r\nat all.\n"


def test_html_from_a_request_takes_the_callers_fields_and_may_be_refused():
    assert article_from_html(saved.page(BRIDGE).decode(), id="x", title="Mine") == replace(BRIDGE, id="x", title="Mine")
    for html, cause in [("<html><script>draw()</script></html>", "No article"), ("<p>" * 2_000_000, "limit")]:
        with pytest.raises(InputError, match=cause):
            article_from_html(html)


@pytest.mark.parametrize(
    ("inside", "note"),
    [
        ("<description>The bridge will close in June.</description>", "only a teaser"),
        (f"<description>{escape(CHOIR.text * 2)} [&#8230;]</description>", "only a teaser"),
        (f"<description>{escape(CHOIR.text * 2)} Continue reading at the Post</description>", "only a teaser"),
        ("<description/>", "no text"),
        (f"<description>{CHOIR.text * 2}</description><media:description>A gull.</media:description>", None),
        (f"<description>{escape(CHOIR.text * 2)}</description>", None),
    ],
    ids=["short", "ellipsis", "link", "none", "caption", "whole"],
)
def test_a_feed_item_with_only_a_teaser_says_so(inside, note):
    (article,) = read("a.rss", f"<rss><channel><item><title>News</title>{inside}</item></channel></rss>")
    assert note in article.notes[0] if note else not article.notes


def test_a_crawl_gives_only_its_pages():
    packed = gzip.compress(saved.page(CHOIR, "cp1252").replace(b'<meta charset="cp1252">', b""))
    chunks = b"%x\r\n%b\r\n0\r\n\r\n" % (len(packed), packed)
    sent = [("Content-Encoding", "gzip"), ("Transfer-Encoding", "chunked")]
    responses = [
        saved.response("https://news.example/gone", saved.page(BRIDGE), "404 Not Found"),
        saved.response("https://news.example/a.png", b"\x89PNG", media_type="image/png"),
        saved.response(CHOIR.url, chunks, media_type="text/html; charset=windows-1252", sent=sent),
        saved.response(BRIDGE.url, saved.page(BRIDGE), **{"WARC-Truncated": "length"}),
    ]
    choir, bridge = read("a.warc.gz", saved.warc(responses, gzip=True), say=(said := []).append)
    assert choir == replace(CHOIR, id="a.warc.gz:4")
    assert "cut this page short" in bridge.notes[0]
    assert said[0].endswith(": 2.")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.rss", FILES["a.rss"]),
        ("a.warc", FILES["a.warc"]),
        ("a.warc.gz", saved.warc(CRAWL, gzip=True)),
        ("a.jsonl.gz", gzip.compress(FILES["a.jsonl"], compresslevel=0)),
    ],
    ids=["feed", "crawl", "packed crawl", "gzip"],
)
def test_a_file_that_is_cut_short_says_so_and_keeps_what_came_before(name, content):
    first, *_, last = read(name, content[:-200])
    assert first.text == BRIDGE.text
    assert "cut short" in last.error


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))


def swollen_workbook(part, content):
    with zipfile.ZipFile(io.BytesIO(FILES["a.xlsx"])) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    return saved.zipped(members | {part: content + members[part]})


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.jsonl.gz", lambda: gzip.compress(b" " * 10**7) * 1000, "expands past"),
        ("a.warc.gz", lambda: saved.warc([saved.response("https://a.example", bytes(10**7))], gzip=True), "limit"),
        ("a.zip", lambda: saved.zipped({"a.txt": bytes(10**7)}), "expands past"),
        ("a.xlsx", lambda: swollen_workbook("xl/workbook.xml", b" " * 10**7), "expands past"),
        ("a.xlsx", lambda: swollen_workbook("xl/worksheets/sheet1.xml", f"<!DOCTYPE x [{LAUGHS}]>".encode()), "Entit"),
        ("a.rss", lambda: f'<!DOCTYPE rss [<!ENTITY e0 "ha">{LAUGHS}]><rss>&e12;</rss>'.encode("utf-16"), "entities"),
        ("a.rss", lambda: '<!DOCTYPE rss [<!ENTITY e SYSTEM "beside.txt">]><rss>&e;</rss>', "entities"),
        ("a.html", lambda: b"<p>" * limits.RECORD_BYTES, "5,000,000"),
        ("a.html", lambda: b"<html>" + b"<br>" * limits.PAGE_ELEMENTS, "100,000 elements"),
        ("a.xml", lambda: "<urlset><url>x</url></urlset>", "not an RSS"),
        ("a.xlsx", lambda: saved.zipped({"a.txt": "x"}), "workbook"),
        ("a.warc", lambda: "Not one.", "WARC"),
        ("a.pdf", lambda: "%PDF", "does not read .pdf"),
        ("a.csv", lambda: "id,text\n", "no rows"),
    ],
)
def test_a_file_past_the_limits_or_of_another_kind_is_refused(name, make, cause):
    assert cause in read(name, make())[-1].error


@pytest.mark.parametrize("name", FILES)
@settings(max_examples=40)
@given(st.data())
def test_a_damaged_file_gives_records_and_never_an_exception(name, data):
    content = FILES[name]
    start = data.draw(st.integers(0, 1000)) * len(content) // 1000
    damaged = content[:start] + data.draw(st.binary(max_size=4)) + content[start + data.draw(st.integers(0, 60)) :]
    assert read(name, damaged)


@given(st.lists(st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\r<&")), min_size=1, max_size=4))
def test_any_unicode_survives_a_table(texts):
    articles = [Article(id=str(number), text=f"A{text}z") for number, text in enumerate(texts)]
    assert read("a.csv", saved.delimited(saved.rows_of(articles))) == articles
    assert read("a.jsonl", saved.json_lines(articles)) == articles
    assert read("a.parquet", saved.parquet_of(articles)) == articles


@pytest.mark.parametrize("name", ["a.rss", "a.html", "a.md", "a.txt", "a"])
def test_a_path_within_a_file_is_never_opened(tmp_path, name):
    (beside := tmp_path / "beside.rss").write_bytes(FILES["a.rss"])
    assert "Zoë" not in repr([vars(record) for record in read(name, str(beside))])
    assert "Zoë" not in repr([vars(record) for record in read(str(beside), b"")])


@pytest.mark.parametrize("name", FILES)
def test_titled_articles_in_any_format_are_a_corpus(tmp_path, name):
    (tmp_path / name).write_bytes(FILES[name])
    for path in (tmp_path / name, tmp_path):
        digests = read_corpus(path)
        assert_holds_its_articles(name, [Article(text=d.text, title=d.title, url=d.url) for d in digests])


def test_a_corpus_tells_what_it_leaves_out(tmp_path):
    options = ReadOptions(say=(said := []).append)
    (tmp_path / "a.warc").write_bytes(saved.warc([*CRAWL, saved.response("https://news.example/", b"<html></html>")]))
    assert len(read_corpus(tmp_path, options)) == 2
    (tmp_path / "b.jsonl").write_text('{"text": "Words.", "pairs": []}')
    assert read_corpus(tmp_path, options) == [Digest(text="Words.")]
    assert ("left out: 1" in said[0], "passed over a.warc" in said[1]) == (True, True)


def test_reading_text_loads_no_other_formats_library():
    program = f"import sys, qa_ray; list(qa_ray.read_articles({str(EXAMPLES / 'ferry.txt')!r})); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", program], text=True).split())
    assert not loaded & {"trafilatura", "lxml", "feedparser", "openpyxl", "pyarrow", "warcio", "requests", "w3lib"}
