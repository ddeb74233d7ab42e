"""The sample behind `make run`: write conf/sample/corpora as Parquet, or show what the job made of it."""

from pathlib import Path

import click
import pyarrow as pa
import pyarrow.parquet as pq

SAMPLE = Path(__file__).parents[1] / "conf/sample"
DAYS = ("2026-01-01", "2026-01-02")


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@click.argument("folder", type=Path)
def write(folder: Path) -> None:
    """Write the sample into FOLDER/corpus=NAME/date=DAY/."""
    for corpus in sorted(SAMPLE.glob("corpora/*.txt")):
        lines = corpus.read_text(encoding="utf-8").splitlines()
        for number, day in enumerate(DAYS):
            partition = folder / f"corpus={corpus.stem}/date={day}"
            partition.mkdir(parents=True, exist_ok=True)
            pq.write_table(pa.table({"text": lines[number :: len(DAYS)]}), partition / "sample.parquet")


@main.command()
@click.argument("folder", type=Path)
def show(folder: Path) -> None:
    """Print two rows of each corpus in the job's output."""
    for corpus in sorted(folder.glob("corpus=*")):
        click.echo(f"\n{corpus.name}")
        for line in pq.read_table(corpus)["segmented"][:2].to_pylist():
            click.echo(f"  {line}")


if __name__ == "__main__":
    main()
