"""z3's Spacer, which solves Horn clauses by property-directed reachability."""

from collections.abc import Mapping, Sequence

import z3

from vectorrally._backends.packages import check_package
from vectorrally._errors import brief
from vectorrally._failures import GaveUpError

# These would rewrite the relation, and leave quantifiers in its solution.
_REWRITES = ("xform.slice", "xform.inline_linear", "xform.inline_eager")


def solution(
    clauses: str,
    declarations: str,
    arguments: Sequence[str],
    seed: int,
    depth: int | None,
) -> str | None:
    """What the one relation of the clauses says of these arguments. None if they have no solution.

    `declarations` declare the variables of the arguments. Spacer looks at most `depth` steps ahead.
    """
    check_package("z3")
    context = z3.Context()
    solver = z3.SolverFor("HORN", ctx=context)
    options: Mapping[str, object] = {
        "engine": "spacer",
        "spacer.random_seed": seed,
        **dict.fromkeys(_REWRITES, False),
        **({} if depth is None else {"spacer.max_level": min(depth + 2, 2**31)}),
    }
    try:
        for key, value in options.items():
            solver.set(f"fp.{key}", value)
        solver.from_string(clauses)
        verdict = solver.check()
        if verdict == z3.unsat:
            return None
        if verdict != z3.sat:
            raise GaveUpError("found no invariant")
        model = solver.model()
        # z3 parses only commands, so each term goes in as one side of an equation.
        equations = "".join(f"(assert (= {term} {term}))" for term in arguments)
        terms = [e.arg(0) for e in z3.parse_smt2_string(declarations + equations, ctx=context)]
        (relation,) = model.decls()
        return str(z3.simplify(model.eval(relation(*terms))).sexpr())
    except z3.Z3Exception as error:
        raise GaveUpError(f"stopped with {brief(str(error))}") from None
