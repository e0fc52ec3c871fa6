"""Which files are papers. The command line asks this without loading the reader."""

from __future__ import annotations

from pathlib import PurePath

LATEX = (".tex", ".ltx", ".latex")
MARKDOWN = (".md", ".markdown", ".qmd", ".rmd")
NOTEBOOK = (".ipynb",)
ARCHIVE = (".zip", ".tar", ".gz", ".tgz")


def is_paper(path: PurePath) -> bool:
    return path.suffix.lower() in (*LATEX, *MARKDOWN, *NOTEBOOK, *ARCHIVE)
