"""Writing a goal as a sum of squares, with known bounds as weights."""
