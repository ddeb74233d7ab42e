"""The styles that respell text: `phobert`, `search` and `search-ascii`."""
