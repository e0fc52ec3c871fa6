"""Typesets a term and reads it back, with its symbols declared as a paper would declare them."""

from fractions import Fraction

from proofcheck.core.signature import is_scalar, sort_of
from proofcheck.core.sizes import canonical, is_size
from proofcheck.core.symbols import OUTCOME, is_random
from proofcheck.core.terms import ONE, SYMBOLS, subterms
from proofcheck.display.latex import Typesetter
from proofcheck.language.latex.formulas import Declared, Known, Sort, Unread, name_of, node_of, read
from proofcheck.language.latex.reading import tokens_of


def node(latex):
    return node_of(tokens_of(latex))


def declared(symbol, setter):
    sides = [node(setter(side)) for side in symbol.args]

    def array(rows, columns):
        if symbol.args[columns] is not ONE:
            return Declared(Sort.MATRIX, (sides[rows], sides[columns]))
        return Declared(Sort.SCALAR) if symbol.args[rows] is ONE else Declared(Sort.VECTOR, (sides[rows],))

    name = name_of(node(setter(symbol)))
    match symbol.op:
        case "var" | "random":
            return {name: array(0, 1)}
        case "dim":
            return {name: Declared(Sort.SIZE)}
        case "index":
            return {name: Declared(Sort.INDEX, tuple(sides))}
        case "family" | "sequence" | "random_family" | "random_sequence":
            return {f"{name}_": array(1, 2)}
        case "set":
            return {name: Declared(Sort.SET, array(0, 1).sides)}
        case "function" | "functions":
            start = len(sides) % 2
            point = array(start + 2, start + 3)
            return {name + "_" * start: Declared(Sort.FUNCTION, point.sides, array(start, start + 1), point.sort)}
    return {}


def read_back(term):
    """The LaTeX, and the outline of each reading or else why there is none."""
    setter, known = Typesetter(), {}
    random = set()
    for symbol in subterms(term):
        own = declared(symbol, setter) if symbol.op in SYMBOLS and symbol is not OUTCOME else {}
        known |= own
        random.update(own if is_random(symbol) else ())
    context = Known(known, random=frozenset(random), fixed=frozenset(known.keys() - random))
    found = read(node(setter(term)), context, sort_of(term))
    return setter(term), found.reason if isinstance(found, Unread) else [outline(x.goal.statement) for x in found]


def outline(term, bound=()):
    """The same for terms that differ only in how sums and products are grouped, which print does not show."""
    if term in bound:
        return "bound", bound.index(term)
    if term is OUTCOME:
        return "outcome"
    if term.op in SYMBOLS or (term.op in ("member", "nth_random", "nth_function") and term.free.isdisjoint(bound)):
        return name_of(node(Typesetter()(term))).rstrip("_")
    if term.op == "drawn" or (term.op == "bind" and term.args[0] is OUTCOME):
        return outline(term.args[term.op == "bind"], bound)
    if term.op == "bind":
        ends = [outline(end, bound) for end in term.args[0].args] if term.args[0].op == "index" else []
        return "bind", ends, outline(term.args[1], (*bound, term.args[0]))
    if term.op in ("add", "neg", "mul", "matmul", "div", "number"):
        return summands(canonical(term) if is_size(term) else term, bound)
    if term.op == "steps":
        return "and", [outline(line, bound) for line in term.args]
    if term.op == "and":
        parts = [outline(part, bound) for part in term.args]
        return "and", [inner for part in parts for inner in (part[1] if part[0] == "and" else [part])]
    if term.op in ("eye", "zeros", "ones"):
        return term.op
    name = {"nth_random": "member", "any_power": "power", "real_power": "power"}.get(term.op, term.op)
    return name, [outline(arg, bound) for arg in term.args[term.op == "unit" :]]


def summands(term, bound):
    if term.op == "add":
        parts = [summands(arg, bound) for arg in term.args]
        return "sum", [inner for part in parts for inner in (part[1] if part[0] == "sum" else [part])]
    coefficient, scalars, matrices = factors(term, bound)
    if coefficient == 1 and len(scalars + matrices) == 1:
        return (scalars + matrices)[0]
    return "product", coefficient, sorted(scalars, key=repr), matrices


def factors(term, bound):
    if term.op == "number":
        return term.data, [], []
    if term.op not in ("neg", "mul", "matmul", "div"):
        return (
            (Fraction(1), [outline(term, bound)], []) if is_scalar(term) else (Fraction(1), [], [outline(term, bound)])
        )
    c, scalars, matrices = factors(term.args[0], bound)
    if term.op == "neg":
        return -c, scalars, matrices
    d, more_scalars, more_matrices = factors(term.args[1], bound)
    if term.op == "div":
        return c / d, scalars + [("over", part) for part in more_scalars], matrices
    matrices = matrices + more_matrices
    if is_scalar(term) and matrices:
        return c * d, [*scalars, *more_scalars, ("run", matrices)], []
    return c * d, scalars + more_scalars, matrices
