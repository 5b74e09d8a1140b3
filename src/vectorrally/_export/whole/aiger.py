"""A system of Booleans and bit-vectors as a circuit, whose output is true at the goal.

A circuit computes its next state, where a system only constrains it. So whatever no equation
defines is guessed by inputs, and one latch remembers whether every condition has held so far. The
first state is guessed too. Frame k is the state after k steps, so depths are numbers of steps.
"""

from collections.abc import Callable, Iterator, Sequence

from vectorrally._core.gates import TRUE, Word
from vectorrally._core.system import Term, TransitionSystem
from vectorrally._core.words import blast, can_blast, width_of
from vectorrally._errors import InputError
from vectorrally._export.whole.graph import AndInverterGraph

_NOTES = [
    "The output is true in frame k if the goal is reached after k steps.",
    "The inputs first.NAME are the state in frame 0, and the latches NAME hold it from then on.",
]


def write(system: TransitionSystem, header: list[str]) -> bytes:
    if not can_blast(system):
        raise InputError("AIGER has only Booleans and bit-vectors; export to vmt or chc")
    graph = AndInverterGraph()
    begun, lawful_before = graph.latch("run.begun"), graph.latch("run.lawful")
    words = {term: _word(graph.input, name, term) for name, term in system.inputs.items()}
    latches = {term: _word(graph.latch, name, term) for name, term in system.states.items()}
    for name, term in system.states.items():
        words[term] = graph.select(begun, latches[term], _word(graph.input, f"first.{name}", term))
    _add_next_state(graph, system, words)

    def holds(conditions: Sequence[Term]) -> int:
        blast(graph, conditions, words)
        return graph.all_of(words[condition][0] for condition in conditions)

    lawful = graph.choice(begun, lawful_before, holds(system.initial))
    graph.feeds = {begun: TRUE, lawful_before: graph.all_of([lawful, holds(system.transition)])}
    for term, later in system.successors.items():
        graph.feeds |= zip(latches[term], words[later], strict=True)
    reached = graph.all_of([lawful, holds(system.goal)])
    return graph.aiger(reached, "goal", "\n".join([*header, *_NOTES]))


def _add_next_state(
    graph: AndInverterGraph, system: TransitionSystem, words: dict[Term, Word]
) -> None:
    """Give each next value its word: by its equation where there is one, and else by inputs.

    The equation is still required with the other conditions, where it folds to true.
    """
    names = {system.next(term): name for name, term in system.states.items()}

    def guess(variables: set[Term]) -> None:
        for variable, name in names.items():
            if variable in variables and variable not in words:
                words[variable] = _word(graph.input, f"next.{name}", variable)

    for variable, value in _equations(system.transition):
        if variable in names and variable not in words:
            guess(set(system.environment.fvo.get_free_variables(value)))
            blast(graph, [value], words)
            words.setdefault(variable, words[value])
    guess(set(names))


def _equations(conditions: Sequence[Term]) -> Iterator[tuple[Term, Term]]:
    """The sides of each equation that the conditions require outright, both ways round."""
    waiting = list(reversed(conditions))
    while waiting:
        condition = waiting.pop()
        if condition.is_and():
            waiting += reversed(condition.args())
        elif condition.is_equals() or condition.is_iff():
            left, right = condition.args()
            yield from ((left, right), (right, left))


def _word(new_bit: Callable[[str], int], name: str, variable: Term) -> Word:
    if variable.symbol_type().is_bool_type():
        return [new_bit(name)]
    return [new_bit(f"{name}[{place}]") for place in range(width_of(variable))]
