"""vws on Spark."""
