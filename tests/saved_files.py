"""Articles, saved in each format that holds them. Each function gives a file's bytes."""

import csv
import io
import json
import zipfile
from email.message import EmailMessage
from html import escape

import openpyxl
import pyarrow as pa
import pyarrow.parquet
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

COLUMNS = ["id", "title", "url", "text"]


def rows_of(articles):
    return [COLUMNS, *([getattr(article, name) for name in COLUMNS] for article in articles)]


def as_html(text):
    return "".join(f"<p>{escape(paragraph)}</p>\n" for paragraph in text.split("\n\n"))


def page(article, encoding="utf-8"):
    return f"""<!DOCTYPE html>
<html lang="en"><head><meta charset="{encoding}"><title>{escape(article.title)} | The Tolbrook Post</title>
<link rel="canonical" href="{escape(article.url)}"><script>var seen = "A script is no story.";</script></head>
<body><nav><a href="/">Home</a> <a href="/sport">Sport</a></nav>
<article><h1>{escape(article.title)}</h1>
<figure><img src="quay.jpg"><figcaption>The quay at dawn, seen from the old lighthouse.</figcaption></figure>
{as_html(article.text)}<p>Read more: <a href="/gulls">Gulls return to the quay</a></p></article>
<footer><p>Write to us at the harbour office, or call in on any weekday.</p></footer></body></html>
""".encode(encoding, errors="xmlcharrefreplace")


def mhtml(article):
    message = EmailMessage()
    message.add_related(page(article).decode(), subtype="html", cte="quoted-printable")
    message.add_related(b"\x89PNG", maintype="image", subtype="png")
    return message.as_bytes()


def markdown(article):
    return f"---\nurl: {article.url}\n---\n\n# {article.title}\n\n![The quay](quay.jpg)\n\n{article.text}\n".encode()


def json_lines(articles):
    return "".join(json.dumps(dict(zip(COLUMNS, row, strict=True))) + "\n" for row in rows_of(articles)[1:]).encode()


def json_feed(articles):
    items = [{"id": a.id, "title": a.title, "url": a.url, "content_html": as_html(a.text)} for a in articles]
    return json.dumps({"version": "https://jsonfeed.org/version/1.1", "items": items}, indent=1).encode()


def rss(articles, encoding="utf-8"):
    items = "".join(
        f'<item><guid isPermaLink="false">{a.id}</guid><title>{escape(a.title)}</title><link>{escape(a.url)}</link>\n'
        f"<description>In brief.</description><content:encoded>{escape(as_html(a.text))}</content:encoded></item>\n"
        for a in articles
    )
    return (
        f'<?xml version="1.0" encoding="{encoding}"?>\n'
        '<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/">\n'
        f"<channel><title>The Tolbrook Post</title>\n{items}</channel></rss>\n"
    ).encode(encoding, errors="xmlcharrefreplace")


def atom(articles):
    entries = "".join(
        f'<entry><id>{a.id}</id><title>{escape(a.title)}</title><link href="{escape(a.url)}"/><content type="xhtml">'
        f'<div xmlns="http://www.w3.org/1999/xhtml">{as_html(a.text)}</div></content></entry>\n'
        for a in articles
    )
    return f'<feed xmlns="http://www.w3.org/2005/Atom"><title>The Tolbrook Post</title>\n{entries}</feed>\n'.encode()


def delimited(rows, encoding="utf-8", **dialect):
    csv.writer(file := io.StringIO(), **dialect).writerows(rows)
    return file.getvalue().encode(encoding)


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def parquet(names, *columns):
    pyarrow.parquet.write_table(pa.table(list(columns), names=names), file := io.BytesIO())
    return file.getvalue()


def parquet_of(articles):
    names, *rows = rows_of(articles)
    return parquet(names, *map(list, zip(*rows, strict=True)))


def response(url, body, status="200 OK", media_type="text/html", sent=(), **crawled):
    return url, body, StatusAndHeaders(status, [("Content-Type", media_type), *sent], "HTTP/1.1"), crawled


def warc(responses, gzip=False):
    writer = WARCWriter(file := io.BytesIO(), gzip=gzip)
    writer.write_record(writer.create_warcinfo_record("crawl.warc", {"software": "tests"}))
    for url, body, headers, crawled in responses:
        payload = io.BytesIO(body)
        writer.write_record(writer.create_warc_record(url, "response", payload, len(body), "", crawled, None, headers))
    return file.getvalue()


def zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()
