"""The tables of `docs/axioms.md`. `python -m proofcheck.lemmas.manual docs/axioms.md` brings them up to date."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path

import click

from proofcheck.core.kernel.axioms import AXIOMS, LATER_AXIOMS, theorem
from proofcheck.core.kernel.formulas import conjuncts, is_negation
from proofcheck.core.printing import Printer, places
from proofcheck.core.terms import ONE, Term, node, rewrite
from proofcheck.display.kernel_terms import readable
from proofcheck.lemmas.scripts import lemmas

_TABLES = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


class _RowPrinter(Printer):
    """Shows what a claim does not write: the direction of the derivative of a real power, and an unusual range."""

    def template(self, term: Term) -> str:
        if term.op == "real_power" and term.args[2:]:
            return f"real_power({places(term)})"
        index = term.args[0].args[0] if term.args and term.args[0].op == "bind" else term
        if index.op == "index" and index.args != (ONE, node("dim", data="n")):
            return super().template(term).replace("<0.0>", "<0.0> = <0.0.0>..<0.0.1>")
        return super().template(term)


def updated(page: str) -> str:
    """The page with the tables made anew between its markers."""
    later = " ".join(LATER_AXIOMS.values()).split()
    axioms = [*[name for name in AXIOMS if name not in later], *later]
    tables = {"lemmas": _lemma_tables(), "axioms": f"There are {len(axioms)}.\n\n{_table(axioms)}"}
    return _TABLES.sub(lambda found: f"{found[1]}{tables[found[2]]}\n{found[3]}", page)


def _lemma_tables() -> str:
    families = groupby(lemmas().values(), lambda lemma: lemma.family)
    sections = [
        f"### {family.replace('_', ' ').capitalize()}\n\n{_table(each.name for each in group)}"
        for family, group in families
    ]
    return "\n".join([f"There are {len(lemmas())}.\n", *sections])


def _table(names: Iterable[str]) -> str:
    return "".join(["| name | if | then |\n| --- | --- | --- |\n", *map(_row, names)])


def _row(name: str) -> str:
    statement = theorem(name).statement
    if not isinstance(statement, Term):
        premises, conclusions = "", " ".join(str(statement.__doc__).split())
    elif statement.op == "implies" and not is_negation(statement):
        premises, conclusions = map(_listed, statement.args)
    else:
        premises, conclusions = "", _listed(statement)
    return f"| `{name}` | {premises} | {conclusions} |\n"


def _listed(formula: Term) -> str:
    parts = conjuncts(rewrite(formula, _as_in_a_claim))
    return ", ".join(f"`{_RowPrinter()(readable(part))}`".replace("|", r"\|") for part in parts)


def _as_in_a_claim(part: Term) -> Term:
    """The manual calls every index r, but for an l that stands inside another."""
    if part.op == "index" and part.data != "l":
        return node("index", *part.args, data="r")
    if part.op == "power" and part.args[1] is ONE:
        return part.args[0]
    return node("dim", data=part.data) if part.op == "integer" else part


@click.command(help=__doc__)
@click.argument("page", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def main(page: Path) -> None:
    page.write_text(updated(page.read_text(encoding="utf-8")), encoding="utf-8")


if __name__ == "__main__":
    main()
