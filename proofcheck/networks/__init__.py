"""Theorems 2.1 and 2.2 of Yun, Sra and Jadbabaie as a test for trained deep linear networks, in floats."""
