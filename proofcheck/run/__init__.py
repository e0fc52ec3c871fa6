"""Finding claim files, checking them in worker processes, and writing the report."""
