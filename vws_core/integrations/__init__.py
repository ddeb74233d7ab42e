"""vws inside other libraries. Each module imports its own library, which the user installs."""
