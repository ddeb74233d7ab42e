"""Fits a dictionary to one corpus.

`uses` finds phrases in the corpus's sample. `terms` picks the words among its `candidates`: a classifier weighs their
`clues` and their `company`, `new_pairs` vouches for some, and `syntax` rules some out. `misspellings` finds more.
`entries` decides what the list holds, `word_list` writes it, and `edits` reads back what a person changed.
"""

from .edits import Edits
from .entries import customise
from .uses import SampleText
from .word_list import CustomList

__all__ = ["CustomList", "Edits", "SampleText", "customise"]
