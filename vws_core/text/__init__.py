"""Text as tables of tokens: labelled tokens, phrases and their hashes, and F1."""
