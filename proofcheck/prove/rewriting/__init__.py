"""Equations as rules that make polynomials smaller. Every step keeps its proof."""
