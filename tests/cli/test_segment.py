import gzip
import io
import json
import lzma
import math
import subprocess
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.texts import LABELLED, RAW

TEXT, SEGMENTED = "\n".join(RAW) + "\n", "\n".join(LABELLED) + "\n"
COMMAND = [sys.executable, "-m", "vws_core.cli", "segment"]


@pytest.mark.parametrize(
    ("name", "data", "options"),
    [
        ("a.txt", TEXT.encode(), []),
        ("a.txt", TEXT.encode("utf-8-sig"), []),
        ("a.txt", TEXT.encode("utf-16"), ["--encoding", "utf-16"]),
        ("a.txt.gz", gzip.compress(TEXT.encode()), []),
        ("a.xz", lzma.compress(TEXT.encode()), ["--threads", "2"]),
    ],
    ids=["plain", "bom", "utf-16", "gz", "xz"],
)
def test_a_file_is_segmented_however_it_is_stored(vws, folder, name, data, options):
    (folder / name).write_bytes(data)
    assert vws("segment", name, *options).stdout == SEGMENTED


@pytest.mark.parametrize("threads", ["1", "2"])
def test_a_file_of_many_blocks_keeps_its_order_and_line_ends(vws, folder, threads):
    lines = [f"{number} {LABELLED[number % 8]}\r\n" for number in range(60_000)]
    (folder / "a.txt").write_bytes("".join(lines).replace("_", " ").encode())
    vws("segment", "a.txt", "-o", "b.txt.gz", "--threads", threads)
    assert gzip.decompress((folder / "b.txt.gz").read_bytes()) == "".join(lines).encode()


def test_files_do_not_run_together(vws, folder):
    (folder / "a.txt").write_text("tôi học")
    (folder / "b.txt").write_text("sinh viên" + " ở Hà Nội" * 300_000)
    assert vws("segment", "a.txt", "b.txt").stdout == "tôi học\nsinh_viên" + " ở Hà_Nội" * 300_000


def test_options_reach_the_segmenter(vws, folder):
    (folder / "words.txt").write_text("học sinh\nsinh học\n")
    (folder / "mine.txt").write_text("đi về\n")
    options = "--algorithm rmm --dictionary words.txt --user-words mine.txt --style tokens".split()
    assert vws("segment", *options, stdin="học sinh học, đi về\n").stdout == "học sinh_học , đi_về\n"


def test_json_lines_keep_their_fields_as_written(vws, folder):
    (folder / "a.jsonl").write_text('\ufeff{"id": 1.10, "body": "h\\u1ecdc sinh"}\r\n\r\n{"body": null}')
    assert vws("segment", "a.jsonl", "--text-column", "body").stdout.splitlines() == [
        '{"id": 1.10, "body": "h\\u1ecdc sinh", "segmented": "học_sinh"}',
        '{"body": null, "segmented": null}',
    ]


@pytest.mark.parametrize("source", ["a.txt", "a.jsonl", "a.parquet"])
def test_every_format_converts_to_every_other(vws, folder, source):
    records = [{"text": line} for line in RAW]
    (folder / "a.txt").write_text(TEXT)
    (folder / "a.jsonl").write_text("\n".join(map(json.dumps, records)))
    pq.write_table(pa.Table.from_pylist(records), folder / "a.parquet")
    for ending in ("txt", "jsonl", "parquet"):
        vws("segment", source, "-o", f"b.{ending}")
    expected = [{"text": raw, "segmented": line} for raw, line in zip(RAW, LABELLED, strict=True)]
    assert (folder / "b.txt").read_text() == SEGMENTED
    assert list(map(json.loads, (folder / "b.jsonl").read_text().splitlines())) == expected
    assert pq.read_table(folder / "b.parquet").to_pylist() == expected


def parquet(*columns, names=("text",)):
    data = io.BytesIO()
    pq.write_table(pa.table(list(columns), names=list(names)), data)
    return data.getvalue()


@pytest.mark.parametrize("store", [gzip.compress, bytes], ids=["compressed whole", "only so named"])
def test_parquet_may_end_in_gz(vws, folder, store):
    (folder / "a.parquet.gz").write_bytes(store(parquet(RAW)))
    assert vws("segment", "a.parquet.gz", "--output-format", "text").stdout == SEGMENTED


def test_parquet_with_text_as_bytes_and_nan_becomes_text_and_valid_json(vws, folder):
    (folder / "a.parquet").write_bytes(parquet([RAW[0].encode()], [[1.5, math.nan]], names=["text", "scores"]))
    assert vws("segment", "a.parquet", "--output-format", "text").stdout == f"{LABELLED[0]}\n"
    record = json.loads(vws("segment", "a.parquet", "--output-format", "jsonl").stdout)
    assert record == {"text": RAW[0], "scores": [1.5, None], "segmented": LABELLED[0]}


@pytest.mark.parametrize(
    ("name", "data", "options", "cause"),
    [
        ("a.txt", b"ok\nh\xf2a\n", [], "a.txt, line 2: invalid UTF-8"),
        ("a.txt", "an ninh\n".encode("utf-16-le"), [], "--encoding"),
        ("a.txt", b"ok", ["--encoding", "nope"], "not a text encoding"),
        ("a.gz", gzip.compress(TEXT.encode())[:-20], [], "a.gz: Compressed file ended"),
        ("a.jsonl", b'{"text": "a"}\n{oops\n', [], "a.jsonl, line 2"),
        ("a.jsonl", b'{"body": "a"}', [], "no text in the field 'text'"),
        ("a.jsonl", b'{"text": "a", "segmented": 1}', [], "already has 'segmented'"),
        ("a.parquet", b"PAR1", [], "a.parquet is not sound Parquet"),
        ("a.parquet", parquet([b"h\xf2a"]), [], "a.parquet, row 1: invalid UTF-8"),
        ("a.parquet", parquet(["a"], ["b"], names=["text", "text"]), [], "more than one column 'text'"),
        ("a.txt", b"ok", ["--model", "a.txt"], "not a vws model"),
        ("a.txt", b"ok", ["-o", "a.txt"], "would overwrite a.txt"),
        ("a.txt", b"ok", ["-o", "nowhere/b.txt"], "no folder nowhere"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_mistake_is_named_and_no_file_changes(vws, folder, name, data, options, cause):
    (folder / name).write_bytes(data)
    (folder / "old.txt").write_text("old")
    assert cause in vws("segment", name, "-o", "old.txt", *options, fails=True).stderr
    assert {file.name: file.read_bytes() for file in folder.iterdir()} == {name: data, "old.txt": b"old"}


def test_a_pipe_is_answered_line_by_line_and_closes_quietly():
    with subprocess.Popen(COMMAND, stdin=-1, stdout=-1, stderr=-1, text=True, bufsize=1) as process:
        for raw, labelled in zip(RAW, LABELLED, strict=True):
            process.stdin.write(f"{raw}\n")
            assert process.stdout.readline() == f"{labelled}\n"
        process.stdout.close()
        process.stdin.write(TEXT)
        process.stdin.close()
        assert (process.wait(), process.stderr.read()) == (0, "")


def test_appending_to_the_input_is_refused(folder):
    (folder / "a.txt").write_text(TEXT)
    with (folder / "a.txt").open("a") as out:
        assert subprocess.run([*COMMAND, "a.txt"], stdout=out, stderr=-1).returncode == 1
    assert (folder / "a.txt").read_text() == TEXT


@pytest.mark.parametrize(
    ("style", "lines"),
    [
        ("inline", ["Tôi ở TP. Hòa_Bình.", "Trời nóng!", "Cảm_ơn"]),
        ("phobert", ["Tôi ở TP. Hoà_Bình .", "Trời nóng !", "Cảm_ơn"]),
        ("search-ascii", ["toi o tp hoa_binh", "troi nong", "cam_on"]),
    ],
)
def test_each_sentence_gets_a_line(vws, style, lines):
    text = "Tôi ở TP. Hòa Bình.  Trời nóng!\r\n\nCảm ơn"
    options = ["segment", "--sentences", "--style", style]
    records = "".join(json.dumps({"text": value}) + "\n" for value in (text, None, text))
    assert vws(*options, stdin=text).stdout.splitlines() == lines
    assert vws(*options, "--output-format", "text", stdin=records).stdout.splitlines() == lines * 2
    segmented = [json.loads(line)["segmented"] for line in vws(*options, stdin=records).stdout.splitlines()]
    assert segmented == ["\n".join(lines), None, "\n".join(lines)]
