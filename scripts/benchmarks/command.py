"""The vws command as a whole process."""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from scripts.benchmarks.library import Figure, count_syllables
from scripts.benchmarks.timing import process_seconds, seconds_and_megabytes
from scripts.corpora import model_labelled

VWS = str(Path(sys.executable).with_name("vws"))
_LINE = "Sinh viên đang nghiên cứu lịch sử.\n"


def measure_file(lines: list[str], pyvi: float, gigabytes: float) -> Iterator[Figure]:
    text = "".join(f"{line}\n" for line in lines).encode()
    copies = max(1, round(gigabytes * 1e9 / len(text)))
    with tempfile.TemporaryDirectory() as folder:
        with Path(folder, "in.txt").open("wb") as file:
            file.writelines([text] * copies)
        taken, megabytes = seconds_and_megabytes([VWS, "segment", f"{folder}/in.txt", "-o", f"{folder}/out.txt"])
    yield Figure(f"`vws segment` on {gigabytes:g} GB", "110 x pyvi", copies * count_syllables(lines) / taken / pyvi)
    yield Figure("Its peak memory", "under 500 MB", megabytes)


def measure_start() -> Iterator[Figure]:
    floor = process_seconds([sys.executable, "-c", "import numba, pyarrow"], repeats=11)
    yield Figure(
        "`vws segment` on one line",
        "under 2.2 x `import numba, pyarrow`",
        process_seconds([VWS, "segment"], _LINE, 11) / floor,
    )
    with tempfile.TemporaryDirectory() as empty:
        yield Figure(
            "The one-off compilation",
            "under 30 s",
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
            yield Figure(f"`{' '.join(['vws train', *options])}` on 75,000 sentences", "under 120 s", taken)
            yield Figure("Its peak memory", "under 4,000 MB", megabytes)
