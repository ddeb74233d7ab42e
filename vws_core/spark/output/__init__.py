"""The output table: who may write it, what it remembers, and how partitions enter it."""
