"""`python -m proofcheck.lemmas [NAME]...` runs the scripts of these lemmas or families, or of all, and stores them."""

from __future__ import annotations

from pathlib import Path

import click

from proofcheck.core.kernel.theorems import read_lemma
from proofcheck.lemmas.scripts import file_text, lemmas

STORED = Path(__file__).parent / "stored"


@click.command(help=__doc__)
@click.argument("names", nargs=-1)
def main(names: tuple[str, ...]) -> None:
    stated = lemmas()
    if unknown := set(names) - stated.keys() - {each.family for each in stated.values()}:
        raise click.BadParameter(f"there is no lemma or family {', '.join(sorted(unknown))}")
    for each in stated.values():
        if not names or each.name in names or each.family in names:
            click.echo(each.name)
            (STORED / f"{each.name}.json").write_text(file_text(each), encoding="utf-8")
            read_lemma.cache_clear()
    for path in STORED.glob("*.json"):
        if path.stem not in stated:
            path.unlink()


if __name__ == "__main__":
    main()
