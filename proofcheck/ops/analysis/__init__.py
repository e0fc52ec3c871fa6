"""What one evaluation cannot tell: statements about all values of a matrix, or about all points near one.

Each is settled at one exact instance, by a bound, a point or a curve. Finding nothing settles nothing.

    exact_instances     from a batch in any number system to exact instances, and back
    space, curves       a term as a function of some symbols, and its series at a point or along a curve
    everywhere, pieces  `for_all`, in general and for one scalar
    bounds              global minima by form: squares, norms, convexity
    local_minima        local minima; `valleys` where the Hessian is singular, `subgradients` at kinks
    at_kinks            derivatives where the closed form is undefined; `differentiability` decides them

`curvatures`, `multipliers` and `differences` work in floats. They only guess.
"""
