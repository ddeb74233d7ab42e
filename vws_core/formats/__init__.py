"""The files that people bring: plain and compressed text, word lists and labelled text."""
