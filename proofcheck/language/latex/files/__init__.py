"""The files that a paper may read, on the disk or in an archive, as text."""
