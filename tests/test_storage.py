"""Articles and folders of digests, on a disk and on an S3 server that the test runs."""

import gzip
import io
import json

import pyarrow as pa
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st
from moto.server import ThreadedMotoServer
from support import free_port, write_json_lines

from qa_ray import Digest, InputError
from qa_ray.formats.articles import read_articles
from qa_ray.formats.catalog import Catalog
from qa_ray.formats.digest_folder import DigestFolder, Part
from qa_ray.storage import Location
from qa_ray.tally import Tally


@pytest.fixture(scope="module")
def s3_options():
    server = ThreadedMotoServer("127.0.0.1", port := free_port(), verbose=False)
    server.start()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        yield f"endpoint_override=127.0.0.1:{port}&scheme=http&region=us-east-1&allow_bucket_creation=true"
    server.stop()


@pytest.fixture(params=["path", "file", "s3"])
def uri(request, tmp_path):
    if request.param == "s3":
        return f"s3://name:sesame@news/{tmp_path.name}?{request.getfixturevalue('s3_options')}"
    return tmp_path.as_uri() if request.param == "file" else str(tmp_path)


def parquet(**columns):
    pyarrow.parquet.write_table(pa.table(columns), file := io.BytesIO())
    return file.getvalue()


def test_a_folder_of_articles_reads_alike_everywhere(uri):
    folder = Location.of(uri)
    (folder / "a/b.jsonl.gz").write(gzip.compress(b'{"text": "one"}\r\n{"text": "two"}'))
    (folder / "c.parquet").write(parquet(Content=["three"], when=pa.array([2**62], pa.timestamp("us"))))
    (folder / "d.txt").write("\ufefffour".encode())
    (folder / ".hidden/e.txt").write(b"five")
    articles = list(read_articles([uri]))
    assert [article.text for article in articles] == ["one", "two", "three", "four"]
    assert articles[1].id == f"{folder}/a/b.jsonl.gz:2"
    assert "sesame" not in repr(articles)


def test_a_folder_of_digests_is_finished_by_the_same_run_and_no_other(uri):
    place, counts = Location.of(uri), Tally({("digests", "made"): 1})
    first = DigestFolder(place, "jsonl", {"articles": "a"})
    for number in (0, 2, 2):
        first.commit(Part.of(number, [Digest(id=str(number))], counts, "jsonl"))
    (place / "part-00000.jsonl").delete()
    (place / ".part-00001.jsonl.partial-x").write(b"half")

    assert DigestFolder(place, "jsonl", {"articles": "a"}).finished() == {2: counts}
    assert place.names() == {".qa-ray", "part-00002.jsonl"}
    with (place / "part-00002.jsonl").open() as file:
        assert json.load(file)["id"] == "2"
    with pytest.raises(InputError, match="other articles"):
        DigestFolder(place, "jsonl", {"articles": "b"})


def test_two_runs_that_begin_together_do_not_mix(tmp_path):
    early, late = (DigestFolder(Location.of(str(tmp_path)), "jsonl", {"articles": name}) for name in "ab")
    with pytest.raises(InputError, match="other articles"):
        early.commit(Part.of(0, [Digest(id="a")], Tally(), "jsonl"))
    assert late.finished() == {}


@pytest.mark.parametrize("uri", ["s4://name:sesame@news/a", "s4://name:1/sesame@news/a"])
def test_a_wrong_uri_is_named_without_its_password(uri):
    (failed,) = read_articles([uri])
    assert "s4://" in failed.error
    assert "sesame" not in repr(failed)


def test_a_bad_cell_or_file_of_parquet_fails_alone(tmp_path):
    (tmp_path / "a.parquet").write_bytes(b"PAR1 cut short")
    (tmp_path / "b.parquet").write_bytes(parquet(id=[1, 2, 3], text=pa.array([b"\xff", None, b"ok"]).view(pa.string())))
    cut, not_utf8, null, good = read_articles([str(tmp_path)])
    assert "Could not read it" in cut.error
    assert (not_utf8.text, null.id, good.id, good.text) == ("\udcff", "2", "3", "ok")


@given(st.lists(st.sampled_from([{"text": "a"}, {"id": 1, "text": "b"}, {"id": 1}, None]), max_size=700))
def test_parts_hold_every_row_once(tmp_path_factory, rows):
    path = write_json_lines(tmp_path_factory.getbasetemp() / "rows.jsonl", [{"text": "first"}, *rows])
    catalog = Catalog([str(path)])
    parts = list(catalog.parts())
    assert [number for part in parts for number in part] == list(range(1 + len(rows)))
    assert [len(part) for part in parts] == [catalog.size_of(part) for part in range(catalog.part_count)]


@pytest.mark.parametrize("later", [["a", "c"], ["a"], ["a", "b", "c"]])
def test_articles_that_change_during_a_run_stop_it(tmp_path, later):
    catalog = Catalog([str(write_json_lines(tmp_path / "a.jsonl", [{"text": text} for text in "ab"]))])
    write_json_lines(tmp_path / "a.jsonl", [{"text": text} for text in later])
    with pytest.raises(InputError, match="changed during the run"):
        list(catalog.parts())
