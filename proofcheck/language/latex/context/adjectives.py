"""The words that describe one letter, with their meanings. In the patterns, `#1` is a formula."""

from __future__ import annotations

import re

from proofcheck.language.latex.context.mentions import filled, key, replaced
from proofcheck.language.latex.formulas import Node, Sort, call, node_of_text

CONSTANT = r"#(\d+)[- ]+"
WITH_CONSTANT = r"[^#]{0,40}?(?:constant|parameter|modulus|coefficient) #(\d+)"
CLASSES = (
    ("smooth", rf"{CONSTANT}(?:smooth|lipschitz[- ](?:continuous )?(?:gradients?|smooth)|gradient[- ]lipschitz)"),
    ("smooth", rf"(?:smooth|lipschitz[- ](?:continuous )?gradients?){WITH_CONSTANT}"),
    ("strongly_convex", rf"{CONSTANT}strong(?:ly)?[- ]convex"),
    ("strongly_convex", rf"strongly[- ]convex{WITH_CONSTANT}"),
    ("lipschitz", rf"{CONSTANT}lipschitz"),
    ("lipschitz", rf"lipschitz{WITH_CONSTANT}"),
)
DIAGONAL = "X == diag(diagonal(X))"
_ROWS, _COLUMNS = r"X \mathbf{1} = \mathbf{1}", r"X^\top \mathbf{1} = \mathbf{1}"
_PROPERTIES = {
    # The first that matches a word takes it. Each gives the letter's sort, and a word of the language or a formula.
    r"(?:positive|non-?negative)[- ]semi[- ]?definite|non-?negative[- ]definite|s?psd|p\.s\.d": (Sort.SQUARE, "psd"),
    r"positive[- ]definite|s?pd": (Sort.SQUARE, "pd"),
    r"negative[- ]semi[- ]?definite": (Sort.SQUARE, r"X \preceq 0"),
    r"negative[- ]definite": (Sort.SQUARE, r"X \prec 0"),
    r"(?:skew|anti)[- ]?symmetric": (Sort.SQUARE, r"X^\top = -X"),
    r"symmetric|hermitian": (Sort.SQUARE, "symmetric"),
    r"(?<!cross-)(?<!cross )covariances?": (None, "psd"),
    r"invertible|non-?singular": (None, "invertible"),
    r"orthonormal columns": (Sort.MATRIX, r"X^\top X = I"),
    r"orthonormal rows": (Sort.MATRIX, r"X X^\top = I"),
    r"(?:orthogonal|unitary|rotation)(?= matri| *$|,| and)": (None, "orthogonal"),
    r"full[- ](?:column |row )?rank": (Sort.MATRIX, "full_rank"),
    r"orthogonal project(?:or|ion(?= matri))": (Sort.SQUARE, r"X^\top X = X"),
    r"idempotent|projector": (Sort.SQUARE, "X X = X"),
    r"(?<!block-)(?<!block )(?<!off-)diagonal(?= matri| *$|,| and)": (Sort.SQUARE, DIAGONAL),
    r"lower[- ]triangular": (Sort.MATRIX, "X == tril(X)"),
    r"upper[- ]triangular": (Sort.MATRIX, "X == triu(X)"),
    r"doubly[- ]stochastic": (Sort.SQUARE, rf"{_ROWS} \land {_COLUMNS} \land X_{{ij}} \ge 0"),
    r"(?:row|right)[- ]stochastic": (Sort.MATRIX, rf"{_ROWS} \land X_{{ij}} \ge 0"),
    r"(?:column|left)[- ]stochastic": (Sort.MATRIX, rf"{_COLUMNS} \land X_{{ij}} \ge 0"),
    r"(?:gram|kernel)(?= matri)": (Sort.SQUARE, "psd"),
    r"(?:failure|error) probability|confidence level": (Sort.SCALAR, r"X \in (0, 1)"),
    r"discount factor|momentum (?:parameter|coefficient)": (Sort.SCALAR, r"X \in [0, 1)"),
    r"probability(?= vectors?\b)": (Sort.VECTOR, "distribution"),
    r"unit(?:[- ]norm|[- ]length)?(?= vectors?\b)|unit[- ](?:norm|length)": (Sort.VECTOR, r"\|X\| = 1"),
    r"non-?zero": (None, r"X \ne 0"),
    r"zero(?= matri| vector| *$)": (None, "X = 0"),
    r"(?<!quasi-)(?<!non-)(?<!log-)convex(?! (?:combination|hull|conjugate))": (Sort.FUNCTION, "convex"),
    r"(?<!quasi-)(?<!non-)(?<!log-)concave": (Sort.FUNCTION, "concave"),
    r"non-?negative": (None, r"X \ge 0"),
    r"(?<!non-)positive": (None, "X > 0"),
}
PROPERTY_PATTERNS = [(re.compile(rf"\b(?:{words})\b"), *meaning) for words, meaning in _PROPERTIES.items()]
_SORTS = {
    r"identity": Sort.IDENTITY,
    r"all[- ]ones?|ones vector": Sort.ONES,
    r"functions?(?! values?\b)|differentiable": Sort.FUNCTION,
    r"row vectors?": Sort.ROW,
    r"vectors?": Sort.VECTOR,
    r"square(?= matri| *$|,| and)": Sort.SQUARE,
    r"matrix|matrices": Sort.MATRIX,
    r"positive integers?": Sort.SIZE,
    r"scalars?|real numbers?|step[- ]?sizes?|learning rates?": Sort.SCALAR,
}
SORT_PATTERNS = [(re.compile(rf"\b(?:{words})\b"), sort) for words, sort in _SORTS.items()]
RESTRICTIONS = re.compile(
    r"\b(?:\w*diagonal|triangular|eigen\w*|singular|ortho\w+|optim\w+|minimi\w+|maximi\w+|minimum|maximum|solution"
    r"|stochastic|project\w+|unit|normali[sz]\w+|lipschitz|smooth|strongly|strictly|independent|gaussian|random|basis"
    r"|permutation|stationary|critical|fixed point|equilibrium|subgradient|hessian|inverse"
    r"|root|factor\w*|decomposition|mean|average|variance|centered|centred|probabilit\w+|distribution|density|binary"
    r"|indicator|one-hot|bounded|sufficiently|enough|smallest|largest|generated|residual"
    r"|linear|affine|quadratic|monotone|increasing|decreasing|commut\w+|zero|rank|norm|sum|product|kernel|gram"
    r"|laplacian|precision|toeplitz|circulant|stable|feasible|complex"
    r"|(?<!positive )integer|bernoulli|uniform\w*|isotropic|cross-covariance"
    r"|column(?! vector)|row(?! vector))\b"
)
POSITIVE = re.compile(
    r"\b(?:step[- ]?(?:size|length)s?|learning rates?|standard deviation|temperature|radius|bandwidth|tolerance"
    r"|(?:regulari[sz]ation|ridge|penalty|smoothing) (?:parameter|strength|weight|coefficient)|noise level"
    r"|(?:universal|absolute|numerical|lipschitz|smoothness|large|small|large enough|small enough) constants?)$"
)
"""No author says that these are positive."""


def statement_of(meaning: str, letter: Node) -> Node:
    """A meaning is a word of the language, or a statement about X: in the language if it has `==`, or else in LaTeX."""
    if meaning.isidentifier():
        return call(meaning, letter)
    return replaced(node_of_text(meaning), {"X": letter}) if "==" in meaning else filled(meaning, X=letter)


def suits(meaning: str, letter: Node, noun: Sort | None) -> bool:
    """Orthogonal vectors are no orthogonal matrices, and a positive matrix may be meant in two ways."""
    is_capital = key(letter)[:1].isupper()
    if meaning in ("orthogonal", "invertible", "psd", "symmetric") or "==" in meaning:
        return noun in (Sort.MATRIX, Sort.SQUARE) or (noun is None and is_capital)
    if meaning in ("X > 0", r"X \ge 0"):
        return noun in (None, Sort.SCALAR)
    return noun is not Sort.FUNCTION or meaning in ("convex", "concave")
