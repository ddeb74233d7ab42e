"""The process that runs a job: its Spark session, its messages and its exit status."""
