"""How the displays of real papers fare, and how many slips are caught that are planted in the links that pass.

Usage: python benchmarks/slips.py DISPLAYS MAIN.tex ...   (so many displays of each paper are drawn, with a fixed seed)

It prints the statuses of each display's links. Each alarm on a paper as it stands is printed, to be read by eye, and so
is each planted slip that raises none.
"""

import random
import sys
import time
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

from proofcheck.core.printing import text
from proofcheck.judge.checking import working
from proofcheck.judge.links import LinkChecker
from proofcheck.judge.result import Options
from proofcheck.language.latex.context.paper import trials_of
from proofcheck.language.latex.formulas import EMPTY, Kind, Node, Unread, relation
from proofcheck.language.latex.formulas.survey import is_transposed
from proofcheck.language.latex.links import find_links
from proofcheck.language.latex.reading import read_document


def is_matrix(node):
    return node.base.kind is Kind.LETTER and node.base.text[0].isupper()


def slips(node):
    """Each kind of slip at this node, with the node that has it."""
    if node.kind is Kind.SUM:
        last = node.parts[-1]
        flipped = last.parts[0] if last.kind is Kind.NEGATED else Node(Kind.NEGATED, "", (last,))
        yield "sign", Node(node.kind, node.text, (*node.parts[:-1], flipped))
    if node.kind is Kind.NUMBER and node.text == "2":
        yield "factor", Node(Kind.NUMBER, "4")
    if is_transposed(node) and is_matrix(node):
        yield (
            "transpose",
            node.base if node.below is EMPTY else Node(node.kind, node.text, (node.base, node.below, EMPTY)),
        )
    if node.kind is Kind.PRODUCT and all(map(is_matrix, node.parts[-2:])):
        yield "order", Node(node.kind, node.text, (*node.parts[:-2], node.parts[-1], node.parts[-2]))


def planted(node):
    """Anywhere but in a script or in the label of a brace."""
    yield from slips(node)
    for place, part in enumerate(node.parts[:1] if node.kind in (Kind.SCRIPTED, Kind.BRACED) else node.parts):
        for kind, new in planted(part):
            yield kind, Node(node.kind, node.text, (*node.parts[:place], new, *node.parts[place + 1 :]))


def with_slips(link):
    """For each kind of slip that has a place in it: the kind, and the link with one such slip in one of its sides."""
    by_kind = defaultdict(list)
    for place, side in enumerate(link.formula.parts if link.formula.kind is Kind.RELATION else ()):
        for kind, new in planted(side):
            by_kind[kind].append((place, new))
    for kind, choices in sorted(by_kind.items()):
        place, new = random.Random(f"{link.sign.span} {kind}").choice(choices)
        old, sides = link.formula.parts[place], list(link.formula.parts)
        sides[place] = new
        formula = relation(sides[0], link.formula.text, sides[1])
        plain = trials_of(formula, link.setting.without_hypotheses(), link.sign.span, most=1)
        bridges = [bridge for bridge in link.bridges if old not in bridge.parts]
        yield kind, None if isinstance(plain, Unread) else replace(link, formula=formula, plain=plain, bridges=bridges)


def plant(link, checker):
    """The kind and the status of each slip. One that passes has left the link true, as a looser bound does."""
    for kind, wrong in with_slips(link):
        outcome = wrong and checker.outcome(wrong)
        if outcome and outcome.status != "fail":
            show(f"planted {kind}, {outcome.status}", wrong, outcome)
        yield kind, outcome.status if outcome else "not read"


def show(label, link, outcome):
    statement = text(outcome.claim.goal.statement, outcome.claim.names())
    print(f"{label} {link.sign.span}: {statement[:300]} | {outcome.reason[:150]} | {outcome.mend}", flush=True)


def drawn(document, count):
    displays = document.displays()
    return random.Random(0).sample(displays, min(count, len(displays)))


def measure(path, count):
    document, checker = read_document(path), LinkChecker(Options())
    links = {id(link.sign): link for link in find_links(document).links}
    own, of_slips, seconds = Counter(), Counter(), 0
    for display in drawn(document, count):
        start = time.process_time()
        inside = [links[id(token)] for row in display.rows for token in row.tokens if id(token) in links]
        outcomes = {link: checker.outcome(link) for link in inside}
        seconds += time.process_time() - start
        own.update(outcome.status for outcome in outcomes.values())
        print(f"display {display.span}:", *[outcome.status for outcome in outcomes.values()], flush=True)
        for link, outcome in outcomes.items():
            if outcome.status == "fail":
                show("alarm", link, outcome)
            if outcome.status == "pass":
                of_slips.update(plant(link, checker))
    sizes = f"{len(document.displays())} displays, {len(links)} links"
    print(f"{path}: {sizes}; drawn: {dict(own)} in {seconds:.0f} s of CPU; planted: {dict(of_slips)}", flush=True)


if __name__ == "__main__":
    with working():
        for name in sys.argv[2:]:
            measure(Path(name), int(sys.argv[1]))
