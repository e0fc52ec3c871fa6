"""The public names, each with the module that defines it."""

_HOMES = {
    "language.symbols": "Chain Family Index Matrix Scalar Sequence Vector dims",
    "language.functions": """Max Mean Min Product Sum adjugate block col columns commutation constant cos det
        diag diagonal diff eigenvalue exp expm eye fro grad hadamard hessian inner inv jacobian kron lambda_max
        lambda_min left_singular log logm logsumexp lyapunov maximum minimum norm null ones operation perp pi pinv polar
        rank relu row rows sigma sigma_max sigma_min sigmoid sign sin softmax spectral_radius sqrt sqrtm tanh trace unit
        unvec vec zeros""",
    "language.unknowns": """ConvexSet Function concave convex function_of lipschitz minimizer prox smooth
        strongly_convex subgradient""",
    "language.chance": """Cov Expect Prob Var distribution entropy erf erfc gaussian iid independent indicator kl
        normal_cdf normal_density rademacher""",
    "language.factors": "cholesky eigh qr svd tril triu",
    "language.extrema": "Inf O Sup",
    "language.statements": "Steps full_rank iff implies invertible orthogonal pd psd symmetric",
    "language.quantifiers": "critical exists for_all global_minimum local_maximum local_minimum rip saddle",
    "language.conversion": "from_latex from_sympy to_sympy",
    "networks.classification": "BadNetwork classify",
    "language.python.claims": "Claim",
    "language.citations": "lemma",
    "language.slips": "Slip",
    "judge.checking": "check",
}
HOME_OF = {name: home for home, names in _HOMES.items() for name in names.split()}
