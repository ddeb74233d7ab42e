"""Gives each corpus its dictionary, in three steps that Spark and one machine share.

`survey` turns a partition's text into counts and a sample, `summary` reduces the counts to a bounded size,
and `choice` decides for one corpus. Each step's output merges in any order, so partitions change no figure.
"""
