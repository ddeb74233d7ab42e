"""Records through `vws segment`: every other column comes out with exactly its values."""

import csv
import datetime as dt
import io
import json
import os
import subprocess
import sys
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from vws_core.formats import sources
from vws_core.formats.files import read_bytes, replacing
from vws_core.formats.records import parquet

RAW, DONE = "Cảm ơn bạn", "Cảm_ơn bạn"
AUTHOR = "Nguyễn Văn Nam"
RECORD = {"author": AUTHOR, "text": RAW}
COMMAND = [sys.executable, "-m", "vws_core.cli", "segment"]


def json_lines(*records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def parsed(output):
    return [json.loads(line) for line in output.splitlines()]


def parquet_bytes(columns, **options):
    data = io.BytesIO()
    pq.write_table(pa.table(columns), data, **options)
    return data.getvalue()


def write(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)


@pytest.fixture(params=[7, 1 << 20], ids=["tiny blocks", "one block"])
def any_blocks(request, monkeypatch):
    monkeypatch.setattr(sources, "_BLOCK_BYTES", request.param)


@pytest.mark.parametrize("options", [[], ["--text-column", "text"]])
@pytest.mark.parametrize(
    "data",
    [
        json_lines(RECORD),
        json.dumps([RECORD], indent=2),
        f"author,text\n{AUTHOR},{RAW}\n",
        f"author\ttext\n{AUTHOR}\t{RAW}\n",
        parquet_bytes({"author": [AUTHOR], "text": [RAW]}),
    ],
    ids=["jsonl", "json", "csv", "tsv", "parquet"],
)
def test_piped_records_are_not_taken_for_text(vws, any_blocks, data, options):
    output = vws("segment", "--output-format", "jsonl", *options, stdin=data).stdout
    assert parsed(output) == [RECORD | {"segmented": DONE}]


@pytest.mark.parametrize("line", ["[1] học sinh", "{học sinh}", "text", "file, text, học sinh", "PAR1 học sinh"])
def test_text_that_begins_a_little_like_records_is_text(vws, line):
    assert vws("segment", stdin=f"{line}\n").stdout == f"{line.replace('học sinh', 'học_sinh')}\n"


@pytest.mark.parametrize("name", ["a.jsonl", "a.parquet"])
def test_several_and_nested_columns(vws, folder, name):
    records = [{"title": RAW, "meta": {"body": "học sinh", "n": 1}}, {"title": None, "meta": None}]
    write(folder, {"a.jsonl": json_lines(*records), "a.parquet": parquet_bytes(pa.Table.from_pylist(records))})
    output = vws("segment", name, "--text-column", "title", "--text-column", "meta.body", "--output-format", "jsonl")
    assert parsed(output.stdout) == [
        records[0] | {"title_segmented": DONE, "meta_body_segmented": "học_sinh"},
        records[1] | {"title_segmented": None, "meta_body_segmented": None},
    ]


def test_a_field_whose_own_name_has_a_dot_comes_first(vws):
    records = [{"a.b": RAW, "a": {"b": "x"}}, {"a": {"b": "học sinh"}}]
    output = vws("segment", "--text-column", "a.b", stdin=json_lines(*records)).stdout
    assert [record["segmented"] for record in parsed(output)] == [DONE, "học_sinh"]


@pytest.mark.parametrize(
    ("name", "saved", "expected"),
    [
        ("a.csv", f'id,text\n007,"{RAW}"\n', f'id,text,segmented\n007,"{RAW}",{DONE}\n'),
        ("a.csv", f"\ufeffid;text\r\n1,5;{RAW}\r\n", f"\ufeffid;text;segmented\r\n1,5;{RAW};{DONE}\r\n"),
        ("a.csv", f"sep=;\nBáo cáo;\n\nid; Text\n1;{RAW}", f"sep=;\nBáo cáo;\n\nid; Text;segmented\n1;{RAW};{DONE}\n"),
        ("a.csv", 'text,n\n"a\n""b"", c",1,,\n\n', 'text,n,segmented\n"a\n""b"", c",1,"a\n""b"", c"\n'),
        ("a.csv", "text\rmột, hai\r", 'text,segmented\r"một, hai","một, hai"\r'),
        ("a.csv", "id,text\n", "id,text,segmented\n"),
        ("a.tsv", 'n\ttext\n1\tmàn 5"\n', 'n\ttext\tsegmented\n1\tmàn 5"\tmàn 5"\n'),
        ("a.tsv", 'n\ttext\n1\t"A" b\n', 'n\ttext\tsegmented\n1\t"""A"" b"\t"""A"" b"\n'),
    ],
    ids=["quotes", "Excel", "titles", "breaks", "one column", "no rows", "inches", "unquoted TSV"],
)
def test_a_table_keeps_the_way_that_it_was_saved(vws, folder, any_blocks, name, saved, expected):
    write(folder, {name: saved})
    assert vws("segment", name).stdout_bytes.decode() == expected


def test_excels_unicode_text_is_read(vws, folder):
    write(folder, {"a.txt": f"id\tbody\r\n1\t{RAW}\r\n".encode("utf-16")})
    output = vws("segment", "a.txt", "--text-column", "body", "--encoding", "utf-16", "--output-format", "jsonl")
    assert parsed(output.stdout) == [{"id": "1", "body": RAW, "segmented": DONE}]


def test_an_array_stays_an_array(vws, folder, any_blocks):
    write(folder, {"a.json": f'[\n  {{\n    "n": 1.10,\n    "text": "{RAW}"\n  }},\n  {{"text": null}}\n]'})
    vws("segment", "a.json", "-o", "b.json")
    lines = ["[", f'{{"n": 1.10, "text": "{RAW}", "segmented": "{DONE}"}},', '{"text": null, "segmented": null}', "]"]
    assert (folder / "b.json").read_text().splitlines() == lines


def test_an_ending_names_the_outputs_format_and_compression(vws, folder):
    with replacing(folder / "a.jsonl.zst") as file:
        file.write(json_lines(RECORD).encode())
    vws("segment", "a.jsonl.zst", "-o", "b.csv.zst")
    with pa.input_stream(folder / "b.csv.zst", compression="zstd") as file:
        assert file.read().decode() == f"author,text,segmented\n{AUTHOR},{RAW},{DONE}\n"


def test_fields_first_seen_late_are_kept(vws, folder, any_blocks):
    write(folder, {"a.jsonl": json_lines({"text": "a", "m": {"x": 1}}, {"text": "b", "m": {"y": [1.5]}, "z": True})})
    vws("segment", "a.jsonl", "-o", "b.parquet")
    assert pq.read_table(folder / "b.parquet").to_pylist() == [
        {"text": "a", "m": {"x": 1, "y": None}, "z": None, "segmented": "a"},
        {"text": "b", "m": {"x": None, "y": [1.5]}, "z": True, "segmented": "b"},
    ]


def test_json_numbers_reach_csv_as_written(vws):
    output = vws("segment", "--output-format", "csv", stdin='{"text": "a", "n": 1.10, "m": [1e400, "é"]}').stdout
    assert list(csv.reader(io.StringIO(output)))[1] == ["a", "1.10", '[1e400, "é"]', "a"]


def test_a_later_files_wider_type_is_kept(vws, folder):
    narrow = {"text": ["a"], "x": pa.array([0.5], pa.float32())}
    write(folder, {"1.parquet": parquet_bytes(narrow), "2.parquet": parquet_bytes({"x": [0.1], "text": ["b"]})})
    vws("segment", "1.parquet", "2.parquet", "-o", "b.parquet")
    assert pq.read_table(folder / "b.parquet")["x"].to_pylist() == [0.5, 0.1]


LAST_DAY = dt.datetime(9999, 12, 31)


@pytest.mark.parametrize(
    "values",
    [
        pa.array([LAST_DAY, None, dt.datetime(1, 1, 1)]),
        pa.array([[{"at": LAST_DAY}], None, []]),
        pa.array([-1, None, 1_700_000_000_123_456_789], pa.timestamp("ns")),
    ],
    ids=["far", "nested", "nanoseconds"],
)
def test_int96_timestamps_keep_their_values(vws, folder, values):
    data = parquet_bytes({"text": list("abc"), "t": values}, use_deprecated_int96_timestamps=True, store_schema=False)
    write(folder, {"a.parquet": data})
    vws("segment", "a.parquet", "-o", "b.parquet")
    assert pq.read_table(folder / "b.parquet")["t"].chunk(0).equals(values)


def test_sparks_file_keeps_its_instants_and_loses_its_outdated_schema(vws, folder):
    table = pa.table({"text": ["a"], "t": [LAST_DAY]})
    with pq.ParquetWriter("a.parquet", table.schema, use_deprecated_int96_timestamps=True, store_schema=False) as file:
        file.write_table(table)
        file.add_key_value_metadata({"org.apache.spark.sql.parquet.row.metadata": "{}", "mine": "1"})
    vws("segment", "a.parquet", "-o", "b.parquet")
    written = pq.read_table("b.parquet")
    assert written["t"].to_pylist() == [LAST_DAY.replace(tzinfo=dt.UTC)]
    assert written.schema.metadata == {b"mine": b"1"}


def test_values_that_json_has_no_type_for_become_exact_strings(vws, folder):
    columns = {
        "text": pa.array(["a"]).dictionary_encode(),
        "t": pa.array([1], pa.timestamp("ns", "UTC")),
        "nested": [{"d": Decimal("1.10"), "day": dt.date(2024, 1, 31), "b": [b"ok"], "x": float("-inf")}],
        "map": pa.array([[("k", dt.time(1, 2))]], pa.map_(pa.string(), pa.time32("ms"))),
    }
    write(folder, {"a.parquet": parquet_bytes(columns)})
    assert json.loads(vws("segment", "a.parquet", "--output-format", "jsonl").stdout) == {
        "text": "a",
        "t": "1970-01-01 00:00:00.000000001Z",
        "nested": {"d": "1.10", "day": "2024-01-31", "b": ["ok"], "x": "-Infinity"},
        "map": [["k", "01:02:00.000"]],
        "segmented": "a",
    }


def test_parquet_is_read_by_bytes_and_not_by_rows(folder):
    repeated = pa.DictionaryArray.from_arrays([0] * 2000, ["a " * 25_000])  # The footer counts it once.
    write(folder, {"a.parquet": parquet_bytes({"text": repeated}, store_schema=False)})
    tables = [records.table() for records in parquet.read(sources.Source(folder / "a.parquet"), [])]
    assert sum(map(len, tables)) == 2000
    assert max(table.nbytes for table in tables) < 10 << 20


BAD_JSON = b'{"text": "a"}\n\n{oops\n{"n": 1}\n{"text": "\xff"}\n{"text": "\\ud83d"}\n{}\n[1]\n{"text": "z"}\n'


def test_bad_json_records_are_kept_with_their_reasons(vws, folder, any_blocks):
    write(folder, {"a.jsonl": BAD_JSON})
    result = vws("segment", "a.jsonl", "--keep-bad-records")
    records = parsed(result.stdout)
    assert [record["segmented"] for record in records] == ["a", *[None] * 6, "z"]
    assert records[1]["segmented_error"].endswith("): {oops")
    assert records[2] == {"n": 1, "segmented": None, "segmented_error": "no text in the field 'text'"}
    assert records[3]["segmented_error"] == 'invalid UTF-8: {"text": "\\xff"}'
    assert records[7]["segmented_error"] is None
    assert "6 of 8" in result.stderr


def test_bad_rows_are_kept_with_their_reasons(vws, folder, any_blocks):
    write(folder, {"a.csv": b'n,text\n1,a,b\n2,\xff\n3,ok\n4,"open\n5,z\n'})
    vws("segment", "a.csv", "--keep-bad-records", "-o", "b.parquet")
    assert pq.read_table("b.parquet").select(["n", "segmented", "segmented_error"]).to_pydict() == {
        "n": [None, None, "3", None, "5"],
        "segmented": [None, None, "ok", None, "z"],
        "segmented_error": [
            "the header has 2 cells, and this row has 3: 1,a,b",
            "invalid UTF-8: 2,\\xff",
            None,
            'a quotation mark is not closed, or not doubled inside a cell: 4,"open',
            None,
        ],
    }


def test_parquet_keeps_the_bytes_of_bad_text(vws, folder):
    write(folder, {"a.parquet": parquet_bytes({"text": [b"\xff", b"ok"]})})
    vws("segment", "a.parquet", "--keep-bad-records", "-o", "b.parquet")
    expected = {"text": [b"\xff", b"ok"], "segmented": [None, "ok"], "segmented_error": ["invalid UTF-8", None]}
    assert pq.read_table("b.parquet").to_pydict() == expected


CHECKED = parquet_bytes({"text": ["a"], "n": [b"12345"]}, write_page_checksum=True, compression="none")
FAR_AND_FINE = {"text": ["a"], "far": [LAST_DAY], "fine": pa.array([1], pa.timestamp("ns"))}
MISTAKES = {
    "line 3: not one JSON object": ("a.jsonl", BAD_JSON),
    "line 1: not one JSON": ("a.jsonl", '{"text": "a"} {"text": "b"}\n'),
    "line 3: not a JSON array": ("a.json", '[{"text": "a"},\n{"text": "b"}\n{"text": "c"}]'),
    "line 2: not a JSON array": ("a.json", '[{"text": "a"},\n{"text": "b'),
    "line 2: no text": ("a.json", '[{"text": "a"},\n{"text": 5}]'),
    "line 4: the header has 2 cells": ("a.csv", 'n,text\n1,"a\nb"\n2\n'),
    "line 2: a quotation mark": ("a.csv", 'n,text\n1,"Chào" anh\n'),
    "line 2: quotation marks join": ("a.tsv", 'n\ttext\n1\t"a\n2\tb"\n'),
    "no column 'text' in its header: a,b": ("a.csv", "a,b\n1,text\n"),
    "more than one column is called 'n'": ("a.csv", "n,n,text\n1,2,a\n", "-o", "b.jsonl"),
    "already has 'segmented'": ("a.jsonl", '{"text": "a", "segmented": null}'),
    "'n'": ("a.jsonl", json_lines({"text": "", "n": 1.5}, {"text": "", "n": True}), "-o", "b.parquet"),
    "'big'": ("a.jsonl", json_lines({"text": "", "big": 2**53 + 1}, {"text": "", "big": 0.5}), "-o", "b.parquet"),
    "cannot hold 0.123": ("a.jsonl", '{"text": "", "n": 0.12345678901234567890123}', "-o", "b.parquet"),
    "more than 40 deep": ("a.jsonl", f'{{"text": "", "n": {"[" * 99}{"]" * 99}}}', "-o", "b.parquet"),
    "line 1: the field '\\ud83d'": ("a.jsonl", '{"text": "", "\\ud83d": 1}', "-o", "b.csv"),
    "same field twice": ("a.jsonl", '{"text": "", "n": 1, "n": 2}', "-o", "b.csv"),
    "'b' has bytes that are not UTF-8": ("a.parquet", parquet_bytes({"text": ["a"], "b": [b"\xff"]}), "-o", "b.jsonl"),
    "checksum": ("a.parquet", CHECKED.replace(b"12345", b"12346")),
    "both nanoseconds and": ("a.parquet", parquet_bytes(FAR_AND_FINE, use_deprecated_int96_timestamps=True)),
    "holds int64, not text": ("a.parquet", parquet_bytes({"text": [1]})),
    "a table with the column 'body'": ("a.txt", "id,text\n", "--text-column", "body"),
    "--text-column has no effect": ("a.txt", "a", "--text-column", "body", "--format", "text"),
    "--output-column needs": ("a.txt", "a", "--output-column", "x"),
    "--keep-bad-records needs": ("a.txt", "a", "--keep-bad-records"),
    "--encoding does not apply": ("a.parquet", CHECKED, "--encoding", "cp1258"),
    "both be written to": ("a.jsonl", "{}", "--text-column", "a.b", "--text-column", "a_b"),
    "nor writes .xlsx": ("a.csv", "text\na\n", "-o", "b.xlsx"),
}


@pytest.mark.parametrize("cause", MISTAKES)
def test_what_cannot_be_kept_is_named_and_nothing_is_written(vws, folder, any_blocks, cause):
    name, data, *options = MISTAKES[cause]
    write(folder, {name: data})
    assert cause in vws("segment", name, "-o", "out", *options, fails=True).stderr
    assert [file.name for file in folder.iterdir()] == [name]


DUMP = {
    "in/corpus=a%2Fb/1.jsonl": json_lines(RECORD),
    "in/corpus=c/2.csv": f"text,n\n{RAW},1\n",
    "in/_SUCCESS": "",
    "in/corpus=c/3.csv.tmp": "te",
}


def test_a_folder_goes_into_one_file_with_its_partitions(vws, folder):
    write(folder, DUMP)
    vws("segment", "in", "-o", "b.parquet")
    assert pq.read_table("b.parquet").to_pylist() == [
        RECORD | {"n": None, "corpus": "a/b", "segmented": DONE},
        {"author": None, "text": RAW, "n": "1", "corpus": "c", "segmented": DONE},
    ]


def test_a_folder_is_mirrored_whole_or_not_at_all(vws, folder):
    write(folder, DUMP)
    vws("segment", "in", "-o", "out")
    written = {str(file.relative_to(folder)): read_bytes(file).decode() for file in folder.glob("out/*/*")}
    assert written == {
        "out/corpus=a%2Fb/1.jsonl": json_lines(RECORD | {"segmented": DONE}),
        "out/corpus=c/2.csv": f"text,n,segmented\n{RAW},1,{DONE}\n",
    }
    assert "not empty" in vws("segment", "in", "-o", "out", fails=True).stderr
    write(folder, {"in/z.jsonl": "{oops"})
    vws("segment", "in", "-o", "again/", fails=True)
    assert not (folder / "again").exists()


def test_a_replaced_file_keeps_its_mode_and_group(vws, folder):
    write(folder, {"b.txt": "old"})
    groups = [12345] if os.getuid() == 0 else os.getgroups()
    group = next((other for other in groups if other != os.getgid()), os.getgid())
    os.chown("b.txt", -1, group)
    (folder / "b.txt").chmod(0o640)
    vws("segment", "-o", "b.txt", stdin=RAW)
    status = (folder / "b.txt").stat()
    assert (status.st_gid, status.st_mode & 0o777) == (group, 0o640)


def test_dev_stdout_appends_to_a_log(folder):
    write(folder, {"log": "old\n"})
    with (folder / "log").open("a") as log:
        subprocess.run([*COMMAND, "-o", "/dev/stdout"], input=RAW.encode(), stdout=log, check=True)
    assert (folder / "log").read_text() == f"old\n{DONE}"


@pytest.mark.parametrize("header", ["id,author,body", ",author,body", "id\tauthor\tbody", '"id";"author";"body"'])
def test_a_piped_table_is_never_taken_for_text(vws, header):
    delimiter = next(sign for sign in ",\t;" if sign in header)
    table = f"{header}\n{delimiter.join(['1', AUTHOR, RAW])}\n"
    assert "--text-column" in vws("segment", stdin=table, fails=True).output
    assert vws("segment", "--format", "text", stdin=table).output.endswith(f"{DONE}\n")


@pytest.mark.parametrize("start", ["ok,vui\n", "Chào,bạn\nChào,anh\n", "a,b\n1,2\n", "xin chao,ban\nvui,ve\n", ""])
def test_piped_prose_is_not_taken_for_a_table(vws, start):
    assert vws("segment", stdin=f"{start}{RAW}\n").output.endswith(f"{DONE}\n")


@pytest.mark.parametrize("ending", [".gz", ".bz2", ".xz", ".zst"])
def test_compressed_data_without_its_ending_is_named_as_the_cause(vws, folder, ending):
    with replacing(folder / f"a{ending}") as file:
        file.write(RAW.encode())
    data = (folder / f"a{ending}").read_bytes()
    write(folder, {"words.txt": data})
    assert f"ends in {ending}" in vws("segment", stdin=data, fails=True).output
    assert f"ends in {ending}" in vws("segment", "--user-words", "words.txt", stdin=RAW, fails=True).output


def test_indented_objects_get_advice(vws):
    assert "jq -c" in vws("segment", stdin=json.dumps(RECORD, indent=2), fails=True).output


@pytest.mark.parametrize("options", [["--threads", "0"], ["--output-column", ""]])
def test_a_bad_option_exits_with_2(vws, options):
    assert vws("segment", *options, stdin=RAW, fails=True).exit_code == 2
