"""What only the Python front end may look at: the caller's frame, its variables, and Python's own errors."""
