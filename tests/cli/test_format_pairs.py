"""For random tables in each pair of formats, the other columns survive, or the run fails and writes nothing.

Files are written and read here by the standard library and pyarrow, never by the code under test.
"""

import csv
import json
import random
import sys
from itertools import product

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from click.testing import CliRunner

from vws_core import cli
from vws_core.formats import sources

FORMATS = ["jsonl", "json", "csv", "tsv", "parquet"]
TABLES = 18
PIECES = [*"\"',;|\t\n\r\\ {}[]#=\x01\u2028\ufeff😀", "\r\n", "học sinh", "Hà Nội", "007", "1e5", "null", "2024-01-31"]


def string(chance):
    return "".join(chance.choices(PIECES, k=chance.randrange(5)))


def maker(chance, depth=0):
    """A function that makes values of one type."""
    plain = [
        lambda: string(chance),
        lambda: chance.choice([0, -1, 2**53 + 1, -(2**63), chance.randrange(1000)]),
        lambda: chance.choice([0.1, 1e-300, -2.5e300, chance.random()]),
        lambda: chance.random() < 0.5,
    ]
    if depth < 2 and chance.random() < 0.3:
        first = maker(chance, depth + 1)
        second = maker(chance, depth + 1)
        if chance.random() < 0.5:
            return lambda: [first() for _ in range(chance.randrange(3))]
        return lambda: {"a": first()} | ({"b": second()} if chance.random() < 0.5 else {})
    make = chance.choice(plain)
    return lambda: None if chance.random() < 0.2 else make()


def random_records(chance, source):
    names = ["text", *chance.sample(["id", "Tác giả", "a,b", 'x"y', "a.b", "two\nlines"], chance.randrange(1, 4))]
    chance.shuffle(names)
    is_flat = source in ("csv", "tsv")
    makers = {name: (lambda: string(chance)) if is_flat or name == "text" else maker(chance) for name in names}
    records = [{name: make() for name, make in makers.items()} for _ in range(chance.randrange(1, 7))]
    if source in ("jsonl", "json") and chance.random() < 0.4:
        records[-1][chance.choice(["late", "id"])] = maker(chance)()  # A new field, or one of another type.
    return records


def save(records, path, kind, chance):
    if kind == "parquet":
        return pq.write_table(pa.Table.from_pylist(records), path, row_group_size=2)
    escapes = chance.random() < 0.5
    with path.open("w", newline="") as file:
        if kind == "jsonl":
            file.writelines(json.dumps(record, ensure_ascii=escapes) + "\n" for record in records)
        elif kind == "json":
            json.dump(records, file, ensure_ascii=escapes, indent=chance.choice([None, 2]))
        else:
            quoting = csv.QUOTE_ALL if escapes else csv.QUOTE_MINIMAL
            writer = csv.DictWriter(file, list(records[0]), delimiter=",\t"[kind == "tsv"], quoting=quoting)
            writer.writeheader()
            writer.writerows(records)


def load(path, kind):
    if kind == "parquet":
        return pq.read_table(path).to_pylist()
    with path.open(newline="") as file:
        if kind == "jsonl":
            return [json.loads(line) for line in file]
        if kind == "json":
            return json.load(file)
        return list(csv.DictReader(file, delimiter=",\t"[kind == "tsv"], strict=True))


def comparable(value):
    """A missing field equals a null one, and true is not 1."""
    if isinstance(value, dict):
        return {name: comparable(item) for name, item in value.items() if item is not None}
    if isinstance(value, list):
        return [comparable(item) for item in value]
    return ("bool", value) if isinstance(value, bool) else value


def from_cell(cell, like):
    if isinstance(like, str):
        return cell
    return json.loads(cell) if cell else None


@pytest.mark.parametrize(("source", "target"), list(product(FORMATS, FORMATS)))
def test_the_other_columns_survive(tmp_path, monkeypatch, segmenter, source, target):
    monkeypatch.setattr(sys.modules["vws_core.cli.segment"], "build_segmenter", lambda **choices: segmenter)
    chance = random.Random(f"{source} {target}")
    path = tmp_path / f"in.{source}"
    output = tmp_path / "out"
    failures = []
    for _ in range(TABLES):
        monkeypatch.setattr(sources, "_BLOCK_BYTES", chance.choice([16, 1 << 20]))
        records = random_records(chance, source)
        save(records, path, source, chance)
        output.unlink(missing_ok=True)
        arguments = ["segment", str(path), "-o", str(output), "--output-format", target]
        result = CliRunner().invoke(cli.vws, arguments, catch_exceptions=False)
        if result.exit_code:
            assert path.name in result.stderr
            assert list(tmp_path.iterdir()) == [path]
            failures.append(result.stderr)
            continue
        expected = [record | {"segmented": segmenter.segment(record["text"])} for record in records]
        found = load(output, target)
        if target in ("csv", "tsv"):
            pairs = zip(found, expected, strict=True)
            found = [{name: from_cell(cell, like.get(name)) for name, cell in row.items()} for row, like in pairs]
        assert comparable(found) == comparable(expected)
    # Only these can hold what their target cannot, or be read two ways.
    may_fail = (source.startswith("json") and target == "parquet") or source == "tsv"
    assert len(failures) <= (TABLES // 3 if may_fail else 0), failures
