"""Textbook facts, proved from the axioms. Nothing here is trusted, and `verify` imports none of it.

Each module of `families/` states lemmas and proves them with the `tactics`. `python -m proofcheck.lemmas` runs those
scripts and writes `stored/`, from where the kernel reads a lemma and replays its proof.
"""
