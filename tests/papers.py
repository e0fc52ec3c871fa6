"""Small papers, and what the reader makes of them."""

from proofcheck.language.latex.model import Formula, Prose, Scope, Words, as_expanded
from proofcheck.language.latex.reading import document_of


def paper(body, preamble=""):
    """The preamble is on line 1, and the body starts on line 3."""
    return f"\\documentclass{{article}}{preamble}\n\\begin{{document}}\n{body}\n\\end{{document}}\n"


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())


def rows(document):
    return [as_expanded(row.tokens) for display in document.displays() for row in display.rows]


def signs(document):
    """The place of each equals sign."""
    tokens = (token for display in document.displays() for row in display.rows for token in row.tokens)
    return [f"{token.file}:{token.line}" for token in tokens if token.text == "="]


def text_of(prose):
    def shown(piece):
        if isinstance(piece, Words):
            return piece.text
        return f"${as_expanded(piece.tokens)}$" if isinstance(piece, Formula) else f"<{','.join(piece.labels)}>"

    return "".join(map(shown, prose.pieces)).strip() if prose else ""


def prose(document):
    return [text_of(block) for block in document.root.walk() if isinstance(block, Prose)]


def outline(scope):
    """The scopes below this one, as nested lists."""
    return [
        [" ".join(filter(None, (child.name, child.number, text_of(child.title)))), *outline(child)]
        for child in scope.children
        if isinstance(child, Scope)
    ]


def notices(document):
    return [f"{notice.span}: {notice.message}" for notice in document.notices]


def expansion(preamble, formula):
    document = document_of(paper(f"\\[ {formula} \\]", preamble))
    assert not document.notices
    assert not document.displays()[0].problem
    return r" \\ ".join(rows(document))
