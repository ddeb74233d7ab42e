"""The types of a batch, for type checkers alone: importing this would import pandas and Polars."""

from collections.abc import Iterable
from typing import TypeAlias, TypeVar

import pandas as pd
import polars as pl
import pyarrow as pa

from .arrow_list import ArrowList

Strings: TypeAlias = Iterable[str | None]
Arrow: TypeAlias = pa.Array | pa.ChunkedArray
Texts: TypeAlias = Strings | Arrow | pd.Series | pl.Series
Column = TypeVar("Column", pd.Series, pl.Series, pa.Array, pa.ChunkedArray)
Lists: TypeAlias = Arrow | pl.Series | ArrowList
"""A list for each text: in a list for a list, a Polars Series for a Polars Series, and otherwise Arrow."""
