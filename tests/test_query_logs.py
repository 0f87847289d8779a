"""Query logs as their sources export them, and as people save them."""

import csv
import gzip
import io
import json

import openpyxl
import pyarrow
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st
from saved_files import workbook, zipped

from qa_ray import InputError
from qa_ray.formats.log_files import open_logs, passed_over
from qa_ray.formats.log_layouts import LogOptions
from qa_ray.formats.query_logs import DAMAGED, MALFORMED, LogRow, Skipped

PAGE = "https://news.example/ferry"
ROWS = [LogRow(PAGE, "who builds the ferries", 1234), LogRow(PAGE, "ferry fares, 2029", 7)]
PAGELESS = [row._replace(page=None) for row in ROWS]
UNCOUNTED = [row._replace(demand=1) for row in ROWS]
CONSOLE = 'who builds the ferries,12,"1,234",0.97%,3.1\n"ferry fares, 2029",0,7,0%,9\n'
RECORDS = [{"url": page, "query": query, "impressions": count} for page, query, count in ROWS]


def read(tmp_path, name, content, **options):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return [row for log in open_logs(tmp_path / name, LogOptions(**options)) for row in log.rows()]


def api(keys):
    rows = [{"keys": keys(row), "clicks": 0.0, "impressions": float(row.demand), "ctr": 0} for row in ROWS]
    return {"rows": rows, "responseAggregationType": "byPage"}


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def parquet(records):
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records), written := io.BytesIO())
    return written.getvalue()


PLAIN = f'url,query,impressions\n{PAGE},who builds the ferries,1234\n{PAGE},"ferry fares, 2029",7\n'
SEMICOLONS = f"URL;Query;Impressions\n{PAGE};who builds the ferries;1.234\n{PAGE};ferry fares, 2029;7,0\n"
COUNTRIES = "".join(f"Land of Example {n},1,20,5%,2\n" for n in range(9))
SHAPES = {
    "plain.csv": (PLAIN, ROWS),
    "PLAIN.CSV.GZ": (gzip.compress(PLAIN.encode()), ROWS),
    "columns.parquet.gz": (parquet(RECORDS), ROWS),
    "whole.parquet.gz": (gzip.compress(parquet(RECORDS)), ROWS),
    "windows.csv": ("\ufeff" + PLAIN.replace("\n", "\r\n\r\n") + ",,\r\n", ROWS),
    "titled.csv": ("Search report,,\nExported 2 May; by the desk,,\n\n" + PLAIN, ROWS),
    "semicolons.csv": ("sep=;\n" + SEMICOLONS, ROWS),
    "tabs.txt": (SEMICOLONS.replace(";", "\t"), ROWS),
    "console.csv": ("Top queries,Clicks,Impressions,CTR,Position\n" + CONSOLE, PAGELESS),
    "german.csv": ("Häufigste Suchanfragen,Klicks,Impressionen,CTR,Position\n" + CONSOLE, PAGELESS),
    "japanese.csv": ("上位のクエリ,クリック数,表示回数,CTR,掲載順位\n" + CONSOLE, PAGELESS),
    "comparison.csv": (
        "Query,Last 28 days Clicks,Previous 28 days Clicks,Last 28 days Impressions,Previous 28 days Impressions\n"
        'who builds the ferries,1,2,1234,3\n"ferry fares, 2029",4,5,7,6\n',
        PAGELESS,
    ),
    "console.zip": (
        zipped(
            {
                "Countries.csv": "Country,Clicks,Impressions,CTR,Position\n" + COUNTRIES,
                "Pages.csv": f"Top pages,Clicks,Impressions,CTR,Position\n{PAGE},1,20,5%,2\n",
                "Queries.csv": "Top queries,Clicks,Impressions,CTR,Position\n" + CONSOLE,
                "Filters.csv": "Filter,Value\nSearch type,Web\nQuery,+ferry\n",
            }
        ),
        PAGELESS,
    ),
    "api.json": (json.dumps(api(lambda row: [row.query, row.page]), indent=2), ROWS),
    "api-page-first.json": (json.dumps(api(lambda r: ["2029-05-01", r.page, "usa", r.query, "MOBILE"])), ROWS),
    "api-no-page.json": (json.dumps(api(lambda row: [row.query])), PAGELESS),
    "api-pages.jsonl": (lines([api(lambda row: [row.query, row.page])] * 2), ROWS * 2),
    "bing.json": (
        json.dumps(
            {"d": [{"Query": r.query, "Clicks": 0, "Impressions": r.demand, "Date": "/Date(1)/"} for r in ROWS]}
        ),
        PAGELESS,
    ),
    "array.json": ("\ufeff" + json.dumps(RECORDS), ROWS),
    "lines.json": (lines(RECORDS), ROWS),
    "one-line.jsonl": (lines(RECORDS[:1]), ROWS[:1]),
    "table.parquet": (parquet(RECORDS), ROWS),
    "orcas.tsv": ("".join(f"90{n}\t{row.query}\tD12{n}\t{row.page}\n" for n, row in enumerate(ROWS)), UNCOUNTED),
    "list.txt": (
        "who builds the ferries\nferry fares, 2029\nwhy\n",
        [LogRow(None, q, 1) for q in (ROWS[0].query, ROWS[1].query, "why")],
    ),
    "shards.zip": (
        zipped({f"{n}.json.gz": gzip.compress(json.dumps(api(lambda r: [r.query])).encode()) for n in "ab"}),
        PAGELESS * 2,
    ),
    "korean.zip": (
        zipped(
            {
                "날짜.csv": "날짜,가,나,CTR,다\n" + "2029-05-01,1,2,5%,2\n" * 9,
                "검색어.csv": "검색어,가,나,CTR,다\n" + CONSOLE,
            }
        ),
        PAGELESS,
    ),
    "000000000000": (lines(RECORDS), ROWS),
    "hive.parquet": (parquet([record | {"query": record["query"].encode()} for record in RECORDS]), ROWS),
    "numbered.parquet": (parquet([{"0": 7, "1": row.query, "2": row.page} for row in ROWS]), UNCOUNTED),
    "row-ids.csv": ("id,query\n" + "".join(f"{n},why\n" for n in range(1, 7)), [LogRow(None, "why", 1)] * 6),
    "later-row-ids.csv": ("id,query\n" + "".join(f"{n},why\n" for n in range(71, 77)), [LogRow(None, "why", 1)] * 6),
    "swedish.csv": ("Query,Klick,Exponeringar,CTR,Position\n" + CONSOLE, PAGELESS),
    "ads.csv": ("Keyword,Search term,Clicks,Impr.\nboats,why,1,9\n", [LogRow(None, "why", 9)]),
    "long-title.csv": ("# Report\n" * 5 + "Search term,Event count\nwhy,3\n", [LogRow(None, "why", 3)]),
    "mixed.zip": (
        zipped(
            {
                "Queries.csv": "Top queries,Clicks,Impressions,CTR,Position\n" + CONSOLE,
                "クエリ.csv": "上位のクエリ,クリック数,表示回数,CTR,掲載順位\n" + CONSOLE,
                "licensing.txt": "why\n",
            }
        ),
        [*PAGELESS, *PAGELESS, LogRow(None, "why", 1)],
    ),
    "empty.csv": ("", []),
    "no-rows.json": ('{"responseAggregationType": "byPage"}', []),
}


@pytest.mark.parametrize("name", SHAPES)
def test_every_shape_gives_the_same_rows(tmp_path, name):
    content, rows = SHAPES[name]
    assert read(tmp_path, name, content) == rows


@pytest.mark.parametrize(
    ("cell", "count"),
    [
        ("1,234.0", 1234),
        ("1 234", 1234),
        ("1.2K", 1200),
        ("<10", 10),
        ("N/A", 1),
        ("", 1),
        ("0", 0),
        ("1,23,456", 123456),
        ("0.750", 1),
    ],
)
def test_counts_as_tools_write_them(tmp_path, cell, count):
    assert read(tmp_path, "log.tsv", f"query\tvolume\nwhy\t{cell}\n") == [LogRow(None, "why", count)]


def test_a_row_in_another_encoding_is_reported_as_such(tmp_path):
    bad, good = read(tmp_path, "log.csv", "query\ncafé\nferry\n".encode("cp1252"))
    assert (bad.reason, good.query) == ("not UTF-8", "ferry")


def test_pythons_nan_does_not_end_an_array(tmp_path):
    rows = read(tmp_path, "log.json", json.dumps([RECORDS[0], RECORDS[1] | {"query": float("nan")}] * 3000))
    assert (len(rows), rows.count(ROWS[0])) == (6000, 3000)


def test_anonymized_rows_are_counted_apart(tmp_path):
    hidden = {"site_url": "sc-domain:news.example", "url": PAGE, "is_anonymized_query": True, "impressions": "90"}
    rows = read(tmp_path, "bigquery.jsonl", lines([hidden] * 60 + RECORDS))
    assert rows[60:] == ROWS
    assert {row.reason for row in rows[:60]} == {"anonymized or without a query"}


@pytest.mark.parametrize(
    "bad",
    [
        b"too,few",
        b"a,b,1,too many",
        b'a,"unclosed, with a comma,3',
        b"a,b,many",
        b"a,b,-4",
        b"a,b,1e99",
    ],
)
def test_a_malformed_row_loses_nothing_else(tmp_path, bad):
    header, first, second = PLAIN.encode().splitlines()
    rows = read(tmp_path, "log.csv", b"\n".join([header, first, bad, first, second]))
    assert rows == [ROWS[0], Skipped(MALFORMED, f"{tmp_path / 'log.csv'}:3"), *ROWS]


def test_a_malformed_line_of_json_loses_nothing_else(tmp_path):
    rows = read(tmp_path, "log.jsonl", '{"url": "cut\n' + lines([RECORDS[0], 7, {"query": ["x"]}, RECORDS[1]]))
    assert [row for row in rows if isinstance(row, LogRow)] == ROWS
    assert [row.place[-1] for row in rows if isinstance(row, Skipped)] == ["1", "3", "4"]


def test_a_stray_quotation_mark_swallows_no_rows(tmp_path):
    rows = read(tmp_path, "log.tsv", 'query\tcount\n"ferry\t1\nwho builds it\t2\na 12" screen\t3\n')
    assert rows == [LogRow(None, '"ferry', 1), LogRow(None, "who builds it", 2), LogRow(None, 'a 12" screen', 3)]


def test_a_file_that_is_cut_short_keeps_its_first_rows(tmp_path):
    whole = gzip.compress(("query\n" + "".join(f"question {n}\n" for n in range(90_000))).encode())
    *rows, last = read(tmp_path, "log.csv.gz", whole[: len(whole) // 2])
    assert len(rows) > 10_000
    assert last.reason == DAMAGED


# A cell's second line could not be told from a row if it held a row's commas.
CELLS = st.from_regex(r'[aé"][ ,;"\tab]{0,6}(\n[ ;"ab]{0,3},?)?[b"]', fullmatch=True)


@given(st.lists(CELLS, min_size=1))
def test_whatever_csv_writes_is_read_back(tmp_path_factory, queries):
    csv.writer(written := io.StringIO()).writerows([("url", "count", "query"), *((PAGE, 2, q) for q in queries)])
    assert read(tmp_path_factory.getbasetemp(), "any.csv", written.getvalue()) == [LogRow(PAGE, q, 2) for q in queries]


def test_an_unknown_layout_names_its_columns_and_the_option_that_maps_them(tmp_path):
    content = PLAIN.replace("url,query,impressions", "Adres,Szukano,Ile")
    with pytest.raises(InputError, match=r"Adres, Szukano, Ile.*--query-column"):
        read(tmp_path, "log.csv", content)
    assert read(tmp_path, "log.csv", content, query_column="szukano", page_column="1", count_column="Ile") == ROWS
    with pytest.raises(InputError, match="no column 'Views'"):
        read(tmp_path, "log.csv", PLAIN, count_column="Views")


def test_a_refusal_shows_no_personal_data(tmp_path):
    with pytest.raises(InputError, match="personal data") as refusal:
        read(tmp_path, "log.csv", "who is ada@mail.example,two words\nmore words,and more\n")
    assert "ada@" not in str(refusal.value)


def test_a_log_can_be_filtered_and_given_its_page(tmp_path):
    content = "Query\tCountry\tPopularityScore\nwho builds the ferries\tNew Averly\t1234\nfähre\tTolbrook\t3\n"
    kept, left = read(tmp_path, "log.tsv", content, page=PAGE, where=(("country", "new averly"),))
    assert (kept, left.reason) == (ROWS[0], "left out by --where")


def test_columns_given_by_number_cost_no_first_row(tmp_path):
    rows = read(tmp_path, "log.tsv", "who\tferry\nwhy\tferry\n", query_column="1", page_column="2")
    assert rows == [LogRow("ferry", "who", 1), LogRow("ferry", "why", 1)]
    assert read(tmp_path, "log.csv", ",query,#\n0,why,3\n", count_column="#") == [LogRow(None, "why", 3)]


def test_a_bad_cell_of_parquet_loses_nothing_else(tmp_path):
    queries = pyarrow.array([b"caf\xe9", b"why"]).view(pyarrow.string())
    dates = pyarrow.array([0, -800_000], pyarrow.date32())
    pyarrow.parquet.write_table(pyarrow.table({"query": queries, "day": dates}), written := io.BytesIO())
    bad, good = read(tmp_path, "log.parquet", written.getvalue())
    assert (bad.reason, good.query) == ("not UTF-8", "why")


def test_files_that_are_not_read_are_named(tmp_path):
    for name in ("log.csv", "log.csv.1"):
        (tmp_path / name).write_text(PLAIN)
    assert [file.name for file in passed_over(tmp_path, open_logs(tmp_path, LogOptions()))] == ["log.csv.1"]


@pytest.mark.parametrize(
    "header", [["Top queries", "Clicks", "Impressions"], ["検索キーワード", "クリック数", "表示回数"]]
)
def test_search_consoles_workbook(tmp_path, header):
    def sheet(first, *names):
        return [
            [first, *header[1:], "CTR", "Position"],
            *([name, 0, n, 0.01, 3.1] for name, n in zip(names, (1234, 7), strict=True)),
        ]

    sheets = {"A": sheet("Pages", PAGE, f"{PAGE}2"), "B": sheet(header[0], *(row.query for row in ROWS))}
    book = openpyxl.load_workbook(
        io.BytesIO(workbook(**sheets, C=[["Filter", "Value"], ["Date", "June"]], D=[["By Ada"]]))
    )
    for cell in (*book["A"]["D"], *book["B"]["D"]):
        cell.number_format = "0.00%"
    book.save(content := io.BytesIO())
    assert read(tmp_path, "export.xlsx", content.getvalue()) == PAGELESS


def test_a_log_that_expands_past_the_limit_is_refused(tmp_path):
    for name, content in [("a.csv.gz", gzip.compress(b" " * 10**7)), ("a.zip", zipped({"a.csv": " " * 10**7}))]:
        with pytest.raises(InputError, match="expands past"):
            read(tmp_path, name, content)
