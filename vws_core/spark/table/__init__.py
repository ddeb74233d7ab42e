"""Keeps an output table in step with an input table, row for row. It knows nothing of segmenting.

1. `listing` finds the input's files, and `table_logs` turns away tables that keep dead files.
2. `changes` tells how each partition differs from its record in the `state`, and `planning` decides what to do.
   Both are pure functions. What they must know about rows (`identity`), they ask of an `inspector`.
3. `writing` passes the rows of each task through the caller's transform, into a `staging` folder.
4. `publishing` commits the state and moves the files into the output, under a `lease`.

`update` runs those steps. `parquet` is the one file that knows the format; `reading` and `columns` build on it.
"""
