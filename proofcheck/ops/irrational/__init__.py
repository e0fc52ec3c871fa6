"""Points with irrational coordinates at which some statements hold.

    demands     what the statements ask of a point: equations, inequalities and the rest
    solving     solutions in floats, with as many coordinates as possible pinned to plain rationals
    proposing   from such a solution to exact points: closed forms, or a box around it
    point       the exact point, and the proof that its box holds one solution

Only `point` is trusted. Whoever takes a proposal must still evaluate the statements there.
"""
