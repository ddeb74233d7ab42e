"""Shows what was chosen and why."""
