"""Folders, patterns and URLs. Every URL is of a server that the test runs."""

import gzip
import os
from contextlib import suppress
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

import pytest
import saved_files as saved
from support import free_port, json_lines, run

from qa_ray import Article, InputError, ReadOptions, limits, read_articles
from qa_ray.cli.folder_options import apart_from
from qa_ray.formats.articles import would_read
from qa_ray.formats.catalog import Catalog

STORY = Article(
    id="mill",
    title="Mill to grind again",
    url="https://news.example/mill",
    text="The water mill at Anner will grind flour again from May, its owner Zoë Marr said on Monday.",
)
PAGE, HTML = saved.page(STORY), {"Content-Type": "text/html"}
ROUTES = {
    "/story.txt": (200, {"Content-Type": "text/html; charset=cp1252"}, PAGE.decode().encode("cp1252")),
    "/moved": (302, {"Location": "/packed"}, b""),
    "/packed": (200, HTML | {"Content-Encoding": "gzip"}, gzip.compress(PAGE)),
    "/feed.php": (200, HTML, saved.rss([STORY])),
    "/export": (200, {"Content-Type": "text/csv"}, saved.delimited(saved.rows_of([STORY]))),
    "/gone": (404, HTML, PAGE),
    "/photo": (200, {"Content-Type": "image/png"}, b"\x89PNG"),
    "/swollen": (200, HTML | {"Content-Encoding": "gzip"}, gzip.compress(bytes(10**7))),
    "/circle": (302, {"Location": "/circle"}, b""),
    "/disk": (302, {"Location": f"file://{__file__}"}, b""),
}


@pytest.fixture(scope="module")
def site():
    stopped = Event()

    class Site(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            with suppress(ConnectionError):
                if self.path == "/drip":
                    self.wfile.write(b"HTTP/1.0 200 OK\r\nSlow: ")
                    while not stopped.wait(0.05):
                        self.wfile.write(b".")
                    return
                status, headers, body = ROUTES[self.path]
                self.send_response(status)
                for name, value in headers.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Site) as server, pytest.MonkeyPatch.context() as patch:
        patch.setenv("no_proxy", "127.0.0.1")
        server.asked, server.url = [], f"http://127.0.0.1:{server.server_port}"
        Thread(target=server.serve_forever, daemon=True).start()
        yield server
        stopped.set()
        server.shutdown()


@pytest.mark.parametrize(("path", "end"), [("/story.txt", "/story.txt"), ("/moved", "/packed")])
def test_a_page_is_fetched_and_named_without_its_password(site, path, end):
    url = (site.url + path).replace("://", "://name:sesame@")
    assert list(read_articles(url)) == [replace(STORY, id=site.url + path, url=site.url + end)]


@pytest.mark.parametrize("path", ["/feed.php", "/export"])
def test_a_url_may_be_of_any_format(site, path):
    assert [replace(article, notes=()) for article in read_articles(site.url + path)] == [STORY]


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("/gone", "404"),
        ("/photo", "image/png"),
        ("/swollen", "5,000,000"),
        ("/circle", "redirects"),
        ("/disk", "file:"),
    ],
)
def test_a_url_that_fails_costs_no_other(site, path, cause):
    failed, good = read_articles([site.url + path, f"{site.url}/packed"])
    assert (failed.id, good.text) == (site.url + path, STORY.text)
    assert cause in failed.error


def test_a_server_that_never_finishes_or_is_not_there(site, monkeypatch):
    assert "refused" in next(read_articles(f"http://127.0.0.1:{free_port()}/")).error
    monkeypatch.setattr(limits, "FETCH_SECONDS", 0.3)
    assert "limit of 0.3 seconds" in next(read_articles(f"{site.url}/drip")).error


def test_links_within_a_file_are_not_followed(site, tmp_path):
    link = f"{site.url}/packed"
    (tmp_path / "a.rss").write_text(f'<!DOCTYPE rss SYSTEM "{link}"><rss><item><link>{link}</link></item></rss>')
    (tmp_path / "b.rss").write_text(link)
    (tmp_path / "c.html").write_text(f'<html><meta http-equiv="refresh" content="0;{link}"><iframe src="{link}">')
    (tmp_path / "d.csv").write_text(f"url,text\n{link},{link}")
    site.asked.clear()
    assert len(list(read_articles(tmp_path))) == 4
    assert site.asked == []


def test_a_run_fetches_and_extracts_once(site, tmp_path):
    (tmp_path / "a.html").write_bytes(PAGE)
    (tmp_path / "b.txt").write_text("Words.")
    site.asked.clear()
    catalog = Catalog([str(tmp_path), f"{site.url}/packed", f"{site.url}/gone"])
    (tmp_path / "a.html").unlink()
    for one, again in zip(catalog, catalog, strict=True):
        assert one == again
    assert [record.text for record in catalog] == [STORY.text, "Words.", STORY.text, ""]
    assert site.asked == ["/packed", "/gone"]


def test_a_folder_tells_what_it_passes_over(tmp_path):
    (tmp_path / "Mill_files").mkdir()
    (tmp_path / "Mill.html").write_bytes(PAGE)
    for name in ("Mill_files/advert.html", "Mill_files/a.js", "Mill_files/b.js", "story.text", "~$open.xlsx"):
        (tmp_path / name).write_text("<p>Words.</p>")
    options = ReadOptions(say=(said := []).append)
    assert [article.text for article in read_articles(tmp_path, options)] == [STORY.text]
    assert "passed over 4 files (2 .js, 1 .html, 1 .text)" in said[0]


def test_a_pattern_stands_for_its_files_unless_a_file_has_that_name(tmp_path):
    (tmp_path / "in").mkdir()
    for name in ("b.txt", "a.txt", "in/c.txt", "[ab].md", "a.md"):
        (tmp_path / name).write_text(name)
    assert [article.text for article in read_articles(tmp_path / "**/*.txt")] == ["a.txt", "b.txt", "in/c.txt"]
    assert [article.text for article in read_articles(tmp_path / "[ab].md")] == ["[ab].md"]
    assert "no files" in next(read_articles(tmp_path / "*.csv")).error


def test_an_output_must_not_be_among_a_patterns_files(tmp_path):
    (tmp_path / "a.jsonl").touch()
    assert would_read(f"{tmp_path}/*.jsonl", tmp_path / "out.jsonl")
    assert not would_read(f"{tmp_path}/*.jsonl", tmp_path / "out.csv")
    assert apart_from([f"{tmp_path}/*.jsonl", "http://127.0.0.1/"], f"{tmp_path}/out")
    for source in (f"{tmp_path}/**/*.jsonl", str(tmp_path)):
        with pytest.raises(InputError, match="also an input"):
            apart_from([source], f"{tmp_path}/out")


def test_a_path_that_is_not_utf8_is_read_but_not_written_to(tmp_path):
    (path := tmp_path / os.fsdecode(b"caf\xe9.txt")).write_text("Words.")
    assert apart_from([str(path)], f"{tmp_path}/out")
    assert [article.text for article in Catalog([str(path)])] == ["Words."]
    with pytest.raises(InputError, match="not UTF-8"):
        apart_from([], f"{path}.out")


def test_the_command_and_python_give_a_page_and_a_table_the_digest_of_their_text(pipeline, articles, tmp_path):
    story = replace(articles[1], url=STORY.url)
    (tmp_path / "a.html").write_bytes(saved.page(story))
    rows = [["Hed", "Copy"], [story.title, story.text]]
    (tmp_path / "b.csv").write_bytes(saved.delimited(rows, "utf-16", delimiter=";"))
    (tmp_path / "c.rss").write_text("<rss><item><title>Soon</title></item></rss>")
    (tmp_path / "d.pdf").touch()
    (tmp_path / "e.png").touch()
    done = run("summarize", tmp_path, "--format=jsonl", "--column=text=copy", "--column=title=hed", "--encoding=utf-16")
    page, row, bare, failed = written = json_lines(done.stdout)
    assert page["pairs"] == row["pairs"] == pipeline.summarize(story).to_dict()["pairs"]
    assert ("no text" in bare["notes"][0], ".pdf" in failed["error"], done.returncode) == (True, True, 1)
    assert "passed over e.png" in done.stderr
    options = ReadOptions({"text": "copy", "title": "hed"}, "utf-16")
    assert [digest.to_dict() for digest in pipeline.summarize_many(read_articles(tmp_path, options))] == written
