"""The jobs' exit statuses. Each is also written into the report, since not every scheduler passes it on."""

SUCCESS = 0
CRASHED = 1
REFUSED = 2
SOME_FAILED = 3
BUSY = 4
NO_DATA = 5
INTERRUPTED = 130

HELP = """\b
Exit status:
  0  done; rows marked as bad do not count as failures
  1  Spark or the storage failed; run again
  2  refused: a mistake in the flags, the settings or the input
  3  some partitions failed; all else was published
  4  another run is writing the output
  5  no data fits --partitions"""
