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
from proofcheck.report import drawings, figures, findings, github, paper_view, search_words, wording
from proofcheck.report.fields import Record
from proofcheck.report.mathml import mathml
from proofcheck.report.outline import Outline, split_source
from proofcheck.report.paper_view import PaperView
from proofcheck.report.plain import caveats

_STYLES = ("proof.css", "page.css")
_SCRIPTS = ("common", "overflow", "unpacking", "search", "graph", "history")
"""Each may use those before it."""
_LARGE = 200
"""Above so many claims, each is typeset only as it nears the screen, out of reach of the browser's own search."""
_BREAK = "\f"
"""Where a Markdown page may end. No user's text has it, since control characters are shown as escapes."""


class Markdown(str):
    """Markdown that is ready, and is not escaped again."""


def html(document: Record) -> str:
    templates = files("proofcheck.report") / "templates"
    style = "".join((templates / name).read_text("utf-8") for name in _STYLES)
    script = "\n".join((templates / "scripts" / f"{name}.js").read_text("utf-8") for name in _SCRIPTS)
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


def markdown(document: Record) -> dict[str, str]:
    """The pages by their names: README.md, and as many more as GitHub needs to typeset every formula."""
    environment, known = _environment(False), {"document": document, "outline": Outline(document)}
    if document.get("papers"):
        pages = [environment.get_template("paper.md").render(known)]
    else:
        parts: Any = environment.get_template("README.md").make_module(known | {"BREAK": Markdown(_BREAK)})
        front, claims = parts.front().split(_BREAK), parts.claims().split(_BREAK)
        if len(pages := github.packed(front + claims)) > 1:
            first, *later = github.packed(front) + github.packed(claims)
            names = [github.page_name(number) for number in range(1, len(later) + 2)]
            pages = [first + parts.contents(names)]
            pages += [parts.later_page(names, number, Markdown(page)) for number, page in enumerate(later, 2)]
    return github.linked([re.sub(r"\n{3,}", "\n\n", page).rstrip() + "\n" for page in pages])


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
    environment.globals |= {"drawings": drawings, "search_words": search_words, "citations": citations}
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


def _inline_math(latex: str) -> Markdown:
    return Markdown(f"$`{github.accepted(latex)}`$")


def _display_math(latex: str) -> Markdown:
    return Markdown(f"```math\n{github.accepted(latex)}\n```")


def _code(words: str) -> Markdown:
    return Markdown(f"`{words}`" if re.fullmatch(r"[\w./:-]+( [\w./:-]+)*", words) else as_markdown(words))


def _portable(words: str) -> str:
    """The words with each absolute path cut down to its file's name."""
    return re.sub(
        r"(?<![\w.<)\]/])(?:[A-Za-z]:)?(?:[/\\][^/\\\s]+){2,}", lambda path: PureWindowsPath(path[0]).name, words
    )
