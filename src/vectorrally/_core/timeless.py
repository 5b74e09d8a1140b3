"""A transition system as SMT-LIB text over two states, `x@now` and `x@next`."""

from collections.abc import Mapping, Sequence

from vectorrally._core.system import Term, TransitionSystem
from vectorrally._core.unroller import Unroller, at_time, conjunction

NOW, NEXT = "now", "next"


class Timeless:
    """`now`, `next` and `inputs` give the sort of each name. The rest are conditions."""

    def __init__(self, system: TransitionSystem) -> None:
        unroller = Unroller(system)

        def stated(conditions: Sequence[Term]) -> str:
            return conjunction(unroller.template(term).format(NOW, NEXT) for term in conditions)

        self.now, self.next = _sorts(system.states, NOW), _sorts(system.states, NEXT)
        self.inputs = _sorts(system.inputs, NOW)
        self.start, self.step = stated(system.initial), stated(system.transition)
        self.goal = stated(system.goal)

    def declarations(self) -> str:
        sorts = self.now | self.next | self.inputs
        return "".join(f"(declare-fun {name} () {sort})\n" for name, sort in sorts.items())


def _sorts(variables: Mapping[str, Term], time: str) -> dict[str, str]:
    return {
        at_time(name, time): term.symbol_type().as_smtlib(funstyle=False)
        for name, term in variables.items()
    }
