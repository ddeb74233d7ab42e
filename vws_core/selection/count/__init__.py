"""Counts corpora in three steps, whose outputs merge in any order, so that partitions change no figure.

1. `partition.count_partition` turns text (`passages`) into `tables` of counts and a `sample`.
2. `totals.reduce_shards` shrinks the counts of some keys to a bounded size.
3. `totals.total_by_corpus` gathers what is left into one `CorpusTotals` for each corpus.
"""
