"""The web page and the Markdown page of a report. Both templates escape whatever they are given."""

from __future__ import annotations

import re
from base64 import b64encode
from functools import cache
from hashlib import sha256
from importlib.resources import files
from pathlib import PureWindowsPath
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from proofcheck.display.markup import as_markdown, matrix_latex
from proofcheck.display.printable import printable
from proofcheck.display.proof_lines import citations
from proofcheck.report import drawings, figures, findings, paper_view, wording
from proofcheck.report.fields import Record
from proofcheck.report.mathml import mathml
from proofcheck.report.outline import Outline, split_source
from proofcheck.report.paper_view import PaperView
from proofcheck.report.plain import caveats

_STYLES, _SCRIPT = ("proof.css", "page.css"), "page.js"
_LARGE = 200
"""Above so many claims, each is typeset only as it nears the screen, out of reach of the browser's own search."""


class Markdown(str):
    """Markdown that is ready, and is not escaped again."""


def html(document: Record) -> str:
    folder = files("proofcheck.report") / "templates"
    style, script = ("".join((folder / name).read_text("utf-8") for name in names) for names in (_STYLES, [_SCRIPT]))
    return (
        _environment(True)
        .get_template("paper.html" if document.get("papers") else "index.html")
        .render(
            document=document,
            outline=Outline(document),
            large=len(document["claims"]) > _LARGE,
            style=Markup(style),
            script=Markup(script),
            script_hash=b64encode(sha256(script.encode()).digest()).decode(),
        )
    )


def markdown(document: Record) -> str:
    template = _environment(False).get_template("paper.md" if document.get("papers") else "README.md")
    page = template.render(document=document, outline=Outline(document))
    return re.sub(r"\n{3,}", "\n\n", page).rstrip() + "\n"


@cache
def _environment(for_html: bool) -> Environment:
    environment = Environment(
        loader=PackageLoader("proofcheck.report"),
        autoescape=for_html,
        finalize=_shown if for_html else _escaped,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals |= {"wording": wording, "figures": figures, "split_source": split_source, "caveats": caveats}
    environment.globals |= {name: getattr(paper_view, name) for name in ("STANDINGS", "MARKS", "MEANINGS", "heading")}
    environment.globals |= {
        "PaperView": PaperView,
        "finding_of": findings.of_claim,
        "comment_line": findings.comment_line,
    }
    environment.globals["drawings"] = drawings
    environment.globals["citations"] = citations
    environment.filters |= {
        "mathml": mathml,
        "matrix": matrix_latex,
        "portable": _portable,
        "gathered": wording.gathered,
    }
    environment.filters |= {"math": _inline_math, "display": _display_math, "code": _code, "ready": Markdown}
    return environment


def _shown(value: Any) -> Any:
    return "\n".join(map(printable, value.expandtabs(4).splitlines())) if type(value) is str else value


def _escaped(value: Any) -> Any:
    return as_markdown(value) if type(value) is str else value


def _for_github(latex: str) -> str:
    """GitHub refuses \\operatorname, and reads |, <, > and ` before the maths does."""
    latex = re.sub(r"\\operatorname\*\{(\w+)\}", r"\\mathop{\\mathrm{\1}}", latex)
    latex = latex.replace(r"\operatorname{", r"\mathrm{").replace(r"\|", r"\Vert ")
    signs = {"|": r"\vert ", "<": r"\lt ", ">": r"\gt ", "`": r"\grave{\ }"}
    return printable(" ".join(latex.translate(str.maketrans(signs)).split()))


def _inline_math(latex: str) -> Markdown:
    return Markdown(f"$`{_for_github(latex)}`$")


def _display_math(latex: str) -> Markdown:
    return Markdown(f"```math\n{_for_github(latex)}\n```")


def _code(words: str) -> Markdown:
    return Markdown(f"`{words}`" if re.fullmatch(r"[\w./:-]+( [\w./:-]+)*", words) else as_markdown(words))


def _portable(words: str) -> str:
    """The words with each absolute path cut down to its file's name."""
    return re.sub(
        r"(?<![\w.<)\]/])(?:[A-Za-z]:)?(?:[/\\][^/\\\s]+){2,}", lambda path: PureWindowsPath(path[0]).name, words
    )
