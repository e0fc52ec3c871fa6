"""One-step claims about unknown functions and convex sets, for all values of the parameters.

A goal is a sum of known inequalities and of squares, with multipliers that are rational in the parameters.

| module | job |
| --- | --- |
| `step` | the method as a whole: forms of goals, and cases |
| `attempt` | one inequality in one case |
| `membership`, `chords` | a class as the goal; the convexity of a composition |
| `recognition` | the classes that hypotheses about all points amount to |
| `hypotheses`, `instances`, `optimality`, `families`, `norms`, `lengths` | which facts to take, at which points |
| `atoms`, `rows`, `equations`, `vectors` | facts as linear forms whose coefficients are polynomials in the parameters |
| `region`, `sampling`, `signs`, `positivity` | what is known of the parameters, and the signs of polynomials there |
| `program`, `multipliers`, `certificate` | the few facts that matter, their multipliers, and the witness |
"""
