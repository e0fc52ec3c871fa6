"""Edits that undo a lost factor, a wrong index or letter, a slip made twice, or one in a definition or a hypothesis."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, combinations, islice

from proofcheck.budgets.hints import Edits
from proofcheck.core.meaning.arithmetic import eye, is_zero
from proofcheck.core.meaning.entrywise import sqrt
from proofcheck.core.signature import is_scalar, shape, sort_of
from proofcheck.core.sizes import canonical, is_size
from proofcheck.core.symbols import has_matrices, has_members, has_model, kind_of
from proofcheck.core.terms import ONE, SYMBOLS, Term, bind, node, number, substitute, subterms
from proofcheck.search.mends import brackets, edits
from proofcheck.search.mends.places import ORDERS, Edit, Place, is_dim, is_matrix_symbol, places, put, replaced
from proofcheck.search.mends.sums import with_coefficient
from proofcheck.semantics.goal import Goal, about_sizes

LETTER = "letter"
_CLASSES = ("smooth", "strongly_convex", "lipschitz")
_ABOVE_A_SUMMAND = ("", "add", "neg", "eq", "beside", "above", "psd", "pd", *ORDERS)


class Slips:
    """The edits of a claim's parts. They bring in only the claim's own letters and the names that it gave."""

    def __init__(self, goal: Goal, names: Mapping[Term, str]) -> None:
        self.goal = goal
        parts = list(subterms(goal.statement, *goal.given))
        self.definitions = [
            part
            for part in parts
            if part in names and part.op not in SYMBOLS and sort_of(part) == "matrix" and not is_size(part)
        ]
        bound = {part.args[0] for part in parts if part.op == "bind"} - goal.statement.free
        self.symbols = [part for part in parts if part.op in SYMBOLS and part not in bound and part in goal.symbols]
        if goal.statement.op in ORDERS and any(map(has_model, goal.symbols)):
            # The worst cases of a class have no fixed dimension, so they cannot judge a factor of it.
            sides = {side for symbol in self.symbols if has_matrices(symbol) for side in kind_of(symbol).sides(symbol)}
            self.symbols = [symbol for symbol in self.symbols if symbol not in sides]
        self.dims = list(filter(is_dim, self.symbols))
        self.letters = [*filter(is_matrix_symbol, self.symbols), *self.definitions]

    def single(self, root: Term) -> Iterator[Edit]:
        """The plain edits, and then all others."""
        return chain(_changes(edits.plain(root)), self.beyond_plain(root))

    def beyond_plain(self, root: Term) -> Iterator[Edit]:
        likeliest = (
            edits.exchanges(root, self.goal.given),
            self.indices(root),
            self.factors(root),
            edits.bolder(root, self.symbols),
        )
        rarer = (brackets.moved(root), self.other_letters(root), self.matrix_factors(root))
        return chain.from_iterable(map(_changes, (*likeliest, *rarer)))

    def reshaping(self, root: Term) -> Iterator[Edit]:
        """For shapes that do not fit. Nothing is dropped, since what is left of a misread formula may well be true."""
        return chain.from_iterable(map(_changes, (edits.plain(root), self.indices(root), brackets.moved(root))))

    def factors(self, root: Term) -> Iterator[Edit]:
        """A summand that has lost a 2, a size or a scalar, above or below the line."""
        scalars = [letter for letter in self.letters if is_scalar(letter) and letter.op in SYMBOLS]
        summands = list(filter(_is_a_summand, places(root)))
        for factor in (number(2), *self.dims, *scalars, *map(sqrt, self.dims)):
            for place in summands:
                yield Edit(f"times {factor}", place, _times(factor, place.term))
                yield Edit(f"over {factor}", place, _over(place.term, factor))
        for size in self.dims:
            for factor in (size / (size - 1), (size - 1) / size) if canonical(size - 1) in self._divisors else ():
                yield from (Edit(f"times {factor}", place, _times(factor, place.term)) for place in summands)

    @property
    def _divisors(self) -> set[Term]:
        divisors = [part.args[1] for part in subterms(self.goal.statement) if part.op == "div"]
        return set(map(canonical, filter(is_size, divisors)))

    def matrix_factors(self, root: Term) -> Iterator[Edit]:
        """A product that has lost a square matrix."""
        squares = [letter for letter in self.letters if shape(letter)[0] is shape(letter)[1] is not ONE]
        for place in places(root):
            term = place.term
            is_a_factor = place.parent == "matmul" and term.op != "matmul"
            if is_a_factor or (_is_a_summand(place) and not is_scalar(term) and term.op not in ("eye", "matmul")):
                for factor in (each for square in squares for each in (square, square.T)):
                    if shape(factor)[1] is shape(term)[0]:
                        yield Edit(f"after {factor}", place, factor @ term)
                    if shape(term)[1] is shape(factor)[0] and (not is_a_factor or place.path[-1]):
                        yield Edit(f"before {factor}", place, term @ factor)

    def indices(self, root: Term) -> Iterator[Edit]:
        """Another index or size, one that is off by one, or a range that is."""
        free = [symbol for symbol in self.symbols if symbol.op == "index"]
        for place in places(root):
            term = place.term
            if place.is_an_index or (term.free and is_size(term) and (term.op in SYMBOLS or place.parent == "power")):
                others = [*free, *[symbol for symbol in place.bound if symbol.op == "index"], *self.dims]
                for old in sorted(term.free.intersection(others), key=others.index):
                    # A bound between two steps is not meant of the last.
                    for new in (new for new in others if root.op not in ORDERS or is_dim(old) or not is_dim(new)):
                        yield Edit(f"{new} for {old}", place, replaced(term, old, new))
                yield from (Edit(f"index {by:+}", place, _shifted(term, by)) for by in (1, -1))
                if place.is_an_index and place.parent != "chain_product" and term.free.issubset(self.dims):
                    ends = [number(0), ONE] if term.free else others
                    yield from (Edit(f"{new} for {term}", place, new) for new in ends)
            elif term.op == "bind" and (old := term.args[0]).op == "index":
                for end, by in ((1, -1), (1, 1), (0, 1), (0, -1)):
                    new = put(old, (end,), _shifted(old.args[end], by))
                    yield Edit(f"range {end} {by:+}", place, bind(new, substitute(term.args[1], {old: new})))

    def other_letters(self, root: Term) -> Iterator[Edit]:
        for place in places(root):
            term = place.term
            if term in self.letters or is_matrix_symbol(term):
                letters = [*self.letters, *filter(is_matrix_symbol, place.bound)]
                others = [new for new in letters if shape(new) == shape(term) and new not in subterms(term)]
            elif term.op in SYMBOLS and (has_members(term) or has_model(term)):
                others = [new for new in self.symbols if (new.op, new.args) == (term.op, term.args)]
            else:
                continue
            yield from (Edit(f"{LETTER} {new} for {term}", place, new) for new in others)

    def in_definitions(self) -> Iterator[tuple[Term, Edit]]:
        """Each named part, with an edit of it. The innermost first."""
        for part in self.definitions:
            yield from ((part, edit) for edit in self.single(part) if edit.kind != edits.LESS)

    def in_hypotheses(self) -> Iterator[tuple[Term, Term]]:
        """Each hypothesis, with what may have been meant. All plain edits come first."""
        # The sign of a constant is the setting of a result, and no slip.
        given = [old for old in self.goal.given if not (old.op in ORDERS and any(map(is_zero, old.args)))]
        yield from ((old, new) for old in given for new in _kindred(old))
        for kind in (edits.plain, brackets.moved, self.indices, self.other_letters, self.beyond_plain):
            for old in given if kind is edits.plain else [old for old in given if not about_sizes(old)]:
                for edit in _changes(kind(old)):
                    keeps_its_symbols = edit.result.free >= old.free - set(filter(is_scalar, self.letters))
                    if edit.kind != edits.LESS and keeps_its_symbols and not self._flattens(old, edit):
                        yield old, edits.tidied(edit.result)

    def _flattens(self, hypothesis: Term, edit: Edit) -> bool:
        """A concave function with a minimiser is constant, and one constant in two classes leaves only paraboloids."""
        functions = set(filter(has_model, hypothesis.free))
        others = [other for other in self.goal.given if other is not hypothesis and functions & other.free]
        if edit.new.op in ("convex", "concave"):
            return bool(others)
        constants = [other.args[1] for other in others if other.op in _CLASSES]
        return is_zero(edit.new) or (hypothesis.op in _CLASSES and edit.result.args[1] in constants)


def twice(singles: Iterable[Edit]) -> Iterator[Term]:
    """The same slip undone wherever one part stands, then at all places of its kind, and then at any two of them."""
    by_kind: dict[str, list[Edit]] = defaultdict(list)
    by_part: dict[tuple[Term, Term], list[Edit]] = defaultdict(list)
    for edit in singles:
        # The same edit of both sides mostly makes a claim about something else.
        keeps_the_subject = not edit.place.is_on_the_left or edit.kind in ("abs", "square")
        is_another_point = edit.kind.startswith(LETTER) and edit.new.op == "var" and not is_scalar(edit.new)
        if keeps_the_subject and not is_another_point and edit.kind != edits.LESS and sort_of(edit.new) != "statement":
            by_kind[edit.kind].append(edit)
            by_part[edit.place.term, edit.new].append(edit)
    groups = [*by_part.values(), *by_kind.values()]
    pairs = [pair for group in by_kind.values() for pair in islice(combinations(group, 2), Edits.PAIRS_OF_A_KIND)]
    pairs.sort(key=lambda pair: pair[0].place.parent != pair[1].place.parent)
    for group in (*groups, *pairs):
        if len(group) > 1 and not any(a.place.overlaps(b.place) for a, b in combinations(group, 2)):
            result = group[0].place.root
            for edit in group:
                result = put(result, edit.place.path, edit.new)
            yield result


def changes_the_subject(edit: Edit) -> bool:
    """Whether the claim is then about another quantity."""
    is_another = " for " in edit.kind or edit.kind.startswith(
        ("no ", "after", "before", "symmetric", "bracket", edits.LESS)
    )
    is_another |= edit.kind == "transpose" and edit.place.parent.startswith("norm")
    is_about_a_size = edit.place.is_an_index or is_dim(edit.place.term)
    return is_another and edit.place.is_on_the_left and not is_about_a_size


def tightened(bound: Term) -> Iterator[Term]:
    """A bound with another number in it. One that was strict need not stay so."""
    weak = {"lt": "le", "gt": "ge"}.get(bound.op, bound.op)
    for place in places(bound):
        if place.term.op == "number" and (old := place.term.data) and not place.is_an_index:
            for value in (old - 1, old + 1, old / 2, old * 2, round(old)):
                new = place.put(number(value))
                yield from (node(weak, *new.args), new) if value != old else ()


def _kindred(hypothesis: Term) -> Iterator[Term]:
    """Orthonormal rows for columns, and a minimum over all points for one over a set."""
    if hypothesis.op == "minimizer_over":
        yield node("minimizer", *hypothesis.args[:2])
    for place in places(hypothesis):
        if place.term.op == "eq" and [side.op for side in place.term.args] == ["matmul", "eye"]:
            left, right = place.term.args[0].args
            yield place.put(place.term.with_args(right @ left, eye(shape(right)[0])))


def _changes(found: Iterable[Edit]) -> Iterator[Edit]:
    return islice((edit for edit in found if edit.new is not edit.place.term), Edits.OF_A_KIND)


def _is_a_summand(place: Place) -> bool:
    term = place.term
    is_in_a_sum = place.parent in _ABOVE_A_SUMMAND or (place.parent == "bind" and term.op == "add")
    return is_in_a_sum and sort_of(term) == "matrix" and term.op != "neg" and not is_zero(term)


def _shifted(size: Term, by: int) -> Term:
    """As it was written, with only its constant changed."""
    if size.op == "number":
        return number(size.data + by)
    if size.op == "add" and len(size.args) == 2 and size.args[1].op == "number":
        return size.args[0] + (size.args[1].data + by) if size.args[1].data + by else size.args[0]
    return size + by


def _times(factor: Term, term: Term) -> Term:
    if term.op == "mul" and term.args[0] is factor and factor.free:
        return node("power", factor, number(2)) * term.args[1]
    if term.op == "div" and term.args[1] is factor:
        return term.args[0]
    return number(factor.data * term.data) if factor.op == term.op == "number" else with_coefficient(factor, term)


def _over(term: Term, factor: Term) -> Term:
    if term.op == "div":
        below = term.args[1]
        return term.args[0] / (below * factor if below.op == "number" != factor.op else _times(factor, below))
    return term / factor
