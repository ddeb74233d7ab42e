"""The vws command as a whole process."""

import csv
import io
import json
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from scripts.benchmarks.library import Figure, count_syllables
from scripts.benchmarks.timing import process_seconds, seconds_and_megabytes
from scripts.corpora import model_labelled

VWS = str(Path(sys.executable).with_name("vws"))
_CORPUS_BYTES = 100_000_000
_LINE = "Sinh viên đang nghiên cứu lịch sử.\n"
# It writes the text twice, as the command does.
_COPY_PARQUET = (
    "import sys, pyarrow.parquet as pq; table = pq.read_table(sys.argv[1]);"
    "pq.write_table(table.append_column('segmented', table['text']), sys.argv[2])"
)


def _segment_copies(ending: str, data: bytes, copies: int, *options: str, header: bytes = b"") -> tuple[float, float]:
    """Seconds and megabytes, for a file that repeats the data."""
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, f"in{ending}")
        with source.open("wb") as file:
            file.writelines([header, *[data] * copies])
        return seconds_and_megabytes([VWS, "segment", str(source), "-o", f"{folder}/out{ending}", *options])


def _parquet_against_pyarrow(records: list[dict[str, object]], copies: int) -> float:
    table = pa.Table.from_pylist(records)
    with tempfile.TemporaryDirectory() as folder:
        source = f"{folder}/in.parquet"
        with pq.ParquetWriter(source, table.schema) as file:
            for _ in range(copies):
                file.write_table(table)
        ours, _ = seconds_and_megabytes([VWS, "segment", source, "-o", f"{folder}/ours.parquet"])
        theirs, _ = seconds_and_megabytes([sys.executable, "-c", _COPY_PARQUET, source, f"{folder}/theirs.parquet"])
    return ours / theirs


def _customising_speed(lines: list[str]) -> float:
    """Syllables a second, on the text repeated to the size of a middling corpus."""
    text = "".join(f"{line}\n" for line in lines).encode()
    copies = max(1, round(_CORPUS_BYTES / len(text)))
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "corpus.txt")
        source.write_bytes(text * copies)
        taken, _ = seconds_and_megabytes([VWS, "customize", str(source), "-o", f"{folder}/words.txt"])
    return copies * count_syllables(lines) / taken


def measure_file(lines: list[str], pyvi: float, gigabytes: float) -> Iterator[Figure]:
    """Each format holds so many gigabytes of text, with a line of it to a record."""
    text = "".join(f"{line}\n" for line in lines).encode()
    copies = max(1, round(gigabytes * 1e9 / len(text)))
    pyvi_seconds = copies * count_syllables(lines) / pyvi
    plain_seconds, megabytes = _segment_copies(".txt", text, copies)
    yield Figure(f"`vws segment` on {gigabytes:g} GB", "x pyvi", pyvi_seconds / plain_seconds)
    yield Figure("Its peak memory", "MB", megabytes)
    taken, _ = _segment_copies(".txt", text, copies, "--sentences", "--style", "phobert")
    yield Figure("`vws segment --sentences --style phobert`", "x the plain command", plain_seconds / taken)
    yield Figure("`vws customize`", "x pyvi", _customising_speed(lines) / pyvi)

    records = [{"id": row, "url": f"https://example.com/{row}", "text": line} for row, line in enumerate(lines)]
    for is_escaped, name in ((False, "JSON Lines"), (True, "JSON Lines with `\\u` escapes")):
        data = "".join(json.dumps(record, ensure_ascii=is_escaped) + "\n" for record in records).encode()
        taken, _ = _segment_copies(".jsonl", data, copies)
        yield Figure(f"`vws segment` on {name}", "x pyvi", pyvi_seconds / taken)
    rows = io.StringIO()
    csv.writer(rows).writerows(record.values() for record in records)
    taken, _ = _segment_copies(".csv", rows.getvalue().encode(), copies, header=b"id,url,text\r\n")
    yield Figure("`vws segment` on CSV", "x pyvi", pyvi_seconds / taken)
    ratio = _parquet_against_pyarrow(records, copies)
    yield Figure("`vws segment` on Parquet", "x the time of pyarrow's read and write", ratio)


def measure_start() -> Iterator[Figure]:
    floor = process_seconds([sys.executable, "-c", "import numba, pyarrow"], repeats=11)
    yield Figure(
        "`vws segment` on one line",
        "x `import numba, pyarrow`",
        process_seconds([VWS, "segment"], _LINE, 11) / floor,
    )
    with tempfile.TemporaryDirectory() as empty:
        yield Figure(
            "The one-off compilation",
            "seconds",
            process_seconds([VWS, "segment"], _LINE, 1, NUMBA_CACHE_DIR=empty),
        )


def measure_training() -> Iterator[Figure]:
    sentences = [
        part for line in model_labelled("wikipedia") for part in line.split(". ") if 15 <= len(part.split()) <= 40
    ]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "gold.txt").write_text("\n".join(sentences[:75_000]))
        for options in ([], ["--from", "bundled"]):
            taken, megabytes = seconds_and_megabytes(
                [VWS, "train", f"{folder}/gold.txt", "-o", f"{folder}/m", *options]
            )
            yield Figure(f"`{' '.join(['vws train', *options])}` on 75,000 sentences", "seconds", taken)
            yield Figure("Its peak memory", "MB", megabytes)
