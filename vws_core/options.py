"""The names of the choices that users make. Importing this loads nothing else."""

ALGORITHMS = ("hybrid", "lm", "lr", "lm+lr", "lr+post", "mm", "rmm")
STYLES = ("inline", "tokens")
