"""How the links of real papers fare, and how many slips are caught that are planted in those that pass.

Usage: python benchmarks/slips.py LINKS MAIN.tex ...   (so many links of each paper are drawn, with a fixed seed)

Each alarm on a paper as it stands is printed, to be read by eye. Only the numeric engine runs.
"""

import random
import signal
import sys
from collections import Counter
from dataclasses import replace
from functools import cache
from pathlib import Path

from proofcheck.core.printing import text
from proofcheck.judge.checking import examine, working
from proofcheck.judge.result import Options
from proofcheck.language.latex.context.paper import trials_of
from proofcheck.language.latex.formulas import EMPTY, Kind, Node, Unread, relation
from proofcheck.language.latex.formulas.survey import is_transposed
from proofcheck.language.latex.links import find_links, judge_link
from proofcheck.language.latex.reading import read_document

CPU_SECONDS_OF_A_LINK = 8
INSTANCES = 6


class OutOfTime(BaseException):
    """No `Exception`, which the checker would report as a fault of its own."""


def out_of_time(*_):
    raise OutOfTime


@cache
def examined(claim, hints=True):
    return examine(claim, Options(hints=hints, engines=("test",), instances=INSTANCES))


def judged(link):
    signal.setitimer(signal.ITIMER_VIRTUAL, CPU_SECONDS_OF_A_LINK)
    try:
        return judge_link(link, examined)
    except OutOfTime:
        return None
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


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
    """Anywhere but in a script."""
    yield from slips(node)
    for place, part in enumerate(node.parts[:1] if node.kind is Kind.SCRIPTED else node.parts):
        for kind, new in planted(part):
            yield kind, Node(node.kind, node.text, (*node.parts[:place], new, *node.parts[place + 1 :]))


def with_slip(link, rng):
    """In its right side. None if there is no place for one."""
    left, right = link.formula.parts
    options = list(planted(right)) if link.formula.kind is Kind.RELATION else []
    if not options:
        return None
    formula = relation(left, link.formula.text, rng.choice(options)[1])
    plain = trials_of(formula, link.setting.without_hypotheses(), link.sign.span)
    bridges = [bridge for bridge in link.bridges if bridge.parts[1] is not right]
    return None if isinstance(plain, Unread) else replace(link, formula=formula, plain=plain, bridges=bridges)


def show(label, link, outcome):
    statement = text(outcome.claim.goal.statement, outcome.claim.names())
    print(f"{label} {link.sign.span}: {statement[:150]} | {outcome.reason[:150]} | {outcome.mend}", flush=True)


def measure(path, count):
    document, rng = read_document(path), random.Random(0)
    links = find_links(document).links
    own, of_slips = Counter(), Counter()
    for link in rng.sample(links, min(count, len(links))):
        outcome = judged(link)
        own[outcome.status if outcome else "out of time"] += 1
        if outcome and outcome.status == "fail":
            show("alarm", link, outcome)
        if outcome and outcome.status == "pass" and (wrong := with_slip(link, rng)):
            outcome = judged(wrong)
            of_slips[outcome.status if outcome else "out of time"] += 1
            if outcome and outcome.status != "fail":
                show(f"planted, {outcome.status}", wrong, outcome)
    sizes = f"{len(document.displays())} displays, {len(links)} links"
    print(f"{path}: {sizes}; drawn: {dict(own)}; planted: {dict(of_slips)}", flush=True)


if __name__ == "__main__":
    signal.signal(signal.SIGVTALRM, out_of_time)
    with working():
        for name in sys.argv[2:]:
            measure(Path(name), int(sys.argv[1]))
