"""Saying that no values of some variables satisfy a conjunction, with as few quantifiers as can be.

A variable that an equation defines is replaced by its definition (the one-point rule). What is left
falls into groups that share no such variable, and each group gets its own quantifier (miniscoping).
Both keep the meaning. A solver decides the small quantifiers that remain far more readily.
"""

from collections.abc import Collection, Iterable, Iterator

from pysmt.shortcuts import And, ForAll, Not, Or

from vectorrally._core.system import Term


def impossibility(conditions: Iterable[Term], chosen: Collection[Term]) -> list[Term]:
    """Terms over the other variables. One holds exactly if no choice meets all the conditions.

    The first has no quantifier, so that nonlinear terms and quantifiers meet only if they must.
    """
    plain, groups = [], list[tuple[set[Term], list[Term]]]()
    for condition in _without_defined(list(_conjuncts(conditions)), chosen):
        if not (variables := {v for v in condition.get_free_variables() if v in chosen}):
            plain.append(condition)
            continue
        parts = [condition]
        for group in [group for group in groups if group[0] & variables]:
            groups.remove(group)
            variables, parts = variables | group[0], group[1] + parts
        groups.append((variables, parts))
    quantified = [ForAll(sorted(bound, key=str), Not(And(parts))) for bound, parts in groups]
    return [Not(And(plain)), Or(quantified)] if quantified else [Not(And(plain))]


def _conjuncts(conditions: Iterable[Term]) -> Iterator[Term]:
    waiting = list(conditions)[::-1]
    while waiting:
        if (condition := waiting.pop()).is_and():
            waiting += reversed(condition.args())
        else:
            yield condition


def _without_defined(conditions: list[Term], chosen: Collection[Term]) -> list[Term]:
    while definition := next(_definitions(conditions, chosen), None):
        equation, variable, value = definition
        conditions = [
            part.substitute({variable: value}) if variable in part.get_free_variables() else part
            for part in conditions
            if part is not equation
        ]
    return conditions


def _definitions(conditions: list[Term], chosen: Collection[Term]) -> Iterator[tuple[Term, ...]]:
    """Each equation that defines a chosen variable, with the variable and its value."""
    for condition in conditions:
        if condition.is_equals() or condition.is_iff():
            for variable, value in (condition.args(), condition.args()[::-1]):
                if variable in chosen and variable not in value.get_free_variables():
                    yield condition, variable, value
