"""Measures how well dictionaries are chosen and customised."""
