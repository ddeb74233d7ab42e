"""Respells text for the styles `phobert`, `search` and `search-ascii`. Python enters through `calls`.

`chunks` walks the text and remembers what each stretch between spaces became. For a new one, `unicode_forms` takes it
apart into letters and marks, `tones` and `terms` rewrite those, with `unspaced` to split syllables that are run
together, and `unicode_forms` puts it together again.
"""
