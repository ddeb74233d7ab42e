"""TSV, which is CSV with tabs."""

from typing import IO

from . import csv
from .batches import Results

read = csv.read
schema = csv.schema


def write(results: Results, out: IO[bytes]) -> None:
    csv.write(results, out, delimiters="\t")
