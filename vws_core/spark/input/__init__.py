"""What a job reads: the input table, and the model, word lists and labelled text that the settings name."""
