"""Fits a dictionary to one corpus."""
