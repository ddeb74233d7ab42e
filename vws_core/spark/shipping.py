"""Gets a model or a dictionary to the executors, on classic Spark and on Spark Connect."""

import hashlib
import pickle
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

if TYPE_CHECKING:
    from pyspark import SparkContext

T_co = TypeVar("T_co", covariant=True)
_MOST_KEPT_BY_A_WORKER = 16


class Shipped(Protocol[T_co]):
    """A UDF may refer to this. Its value is unpickled only where it is used, and once a worker."""

    @property
    def value(self) -> T_co: ...

    def destroy(self) -> None: ...

    def __hash__(self) -> int: ...


def context_of(spark: SparkSession | None) -> "SparkContext | None":
    """None on Spark Connect."""
    try:
        return None if spark is None else spark.sparkContext
    except (AttributeError, NotImplementedError, PySparkException):
        return None


def ship(spark: SparkSession | None, value: T_co) -> Shipped[T_co]:  # type: ignore[misc]
    context = context_of(spark)
    return _InsideTheUdf(value) if context is None else context.broadcast(value)


class _InsideTheUdf:
    """Spark Connect has no broadcasts."""

    def __init__(self, value: Any) -> None:
        self.pickled = pickle.dumps(value)
        self._digest = hashlib.sha256(self.pickled).digest()

    @property
    def value(self) -> Any:
        return _unpickled(self)

    def destroy(self) -> None:
        pass

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _InsideTheUdf) and self._digest == other._digest

    def __hash__(self) -> int:
        return hash(self._digest)


@lru_cache(maxsize=_MOST_KEPT_BY_A_WORKER)
def _unpickled(shipped: _InsideTheUdf) -> Any:
    return pickle.loads(shipped.pickled)
