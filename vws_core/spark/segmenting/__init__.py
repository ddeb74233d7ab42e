"""The nightly job and the stream, which bring the output up to date with the input."""
