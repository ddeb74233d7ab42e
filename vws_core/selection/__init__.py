"""Gives each corpus its dictionary. Spark and one machine run the same steps, which a `request` steers.

count      one pass over the text, which leaves totals and a sample for each corpus
overlap    how much of each candidate's vocabulary the corpus shares
check      tries each candidate on the sample
choose     picks the winner, and calls the other steps
customise  fits the winner to the corpus
report     shows the result, in a terminal or as a page

`check` and `customise` ask `model.known_phrases` what the model met in training.
"""

METHODS = ("auto", "rsor", "sor")
