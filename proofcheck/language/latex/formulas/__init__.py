"""The reader of formulas: from tokens to syntax, and from syntax and what is known of the letters to terms.

    chains = chains_of(display)                    # sides, signs, conditions; needs no context and never raises
    link = chains[0].links()[0]
    found = read(link, Known(declared, definitions, given))

`read` gives every reading whose shapes fit, the likeliest first, or an `Unread` that says why there is none.

Syntax comes from `lexing`, `parsing` and `chains`. A `Problem` is a formula with the context that bears on it, and an
`Attempt` reads it under one set of choices: `statements`, `expressions` and `products` go down the tree, `calls` and
`named` read a factor with its arguments, `letters` and `symbols` give the leaves, and `notations` has the operations'
own spellings. `reading` searches over the attempts.
"""

from proofcheck.language.latex.formulas.chains import chains_of, node_of
from proofcheck.language.latex.formulas.habits import Habits
from proofcheck.language.latex.formulas.knowledge import Declared, Definition, Known, Sort, declarations
from proofcheck.language.latex.formulas.mending import mended, typeset
from proofcheck.language.latex.formulas.names import name_of, stem_of
from proofcheck.language.latex.formulas.plain import node_of_text
from proofcheck.language.latex.formulas.problem import can_be_defined
from proofcheck.language.latex.formulas.reading import read
from proofcheck.language.latex.formulas.results import Reading, Unread
from proofcheck.language.latex.formulas.syntax import EMPTY, Chain, Kind, Node, Sign, Why, call, relation

__all__ = [
    "Chain",
    "Declared",
    "Definition",
    "EMPTY",
    "Habits",
    "Kind",
    "Known",
    "Node",
    "Reading",
    "Sign",
    "Sort",
    "Unread",
    "Why",
    "call",
    "can_be_defined",
    "chains_of",
    "declarations",
    "mended",
    "name_of",
    "node_of",
    "node_of_text",
    "read",
    "relation",
    "stem_of",
    "typeset",
]
