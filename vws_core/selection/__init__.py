"""Gives each corpus its dictionary, in three steps that Spark and one machine (`local`) share.

1. `survey` turns a partition's text (`passages`) into `counts`, `evidence` and a `sample`.
2. `summary` reduces the counts to a bounded size, chiefly each candidate's `overlap` with the corpus.
3. `choice` decides for one corpus: a `check` on the sample, a `ranking`, and then `customizing` with `discovery`.
   These ask `knowledge` what the model has met.

A `request` steers all three, and `text` and `html` show the result. Each step's output merges in any order, so
partitions change no figure.
"""

METHODS = ("auto", "rsor", "sor")
