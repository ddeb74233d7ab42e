"""Training: counts a lexicon, then fits the gap classifier with scikit-learn on the kernel's own features."""
