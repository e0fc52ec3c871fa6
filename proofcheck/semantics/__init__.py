"""What a claim means: its goal, its shapes, its side conditions and its value at an instance."""
