"""As much of TeX as a paper's notation needs.

`lexing` cuts a file into tokens, `stream` holds those still to be read, and `expansion` replaces each command by its
meaning. A meaning is a `Macro`, the author's or one of `packages/`, or a function in `definitions`, `programming`,
`inputs` or `typesetting`.
"""
