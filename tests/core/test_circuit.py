from itertools import product

import pytest
from pysat.solvers import Solver

from vectorrally._core.circuit import Circuit
from vectorrally._core.gates import TRUE

OPERATIONS = {
    "add": lambda a, b: (a + b) % 8,
    "subtract": lambda a, b: (a - b) % 8,
    "multiply": lambda a, b: a * b % 8,
    "equal": lambda a, b: a == b,
    "at_most": lambda a, b: a <= b,
}


@pytest.mark.parametrize("operation", OPERATIONS)
@pytest.mark.parametrize(
    "b", [[5, 6, 7], [2, 3, 4], [-2, 5, 5], [TRUE, -TRUE, 5], [-TRUE, 3, TRUE]]
)
def test_every_input_forces_the_right_output(operation, b):
    circuit, a = Circuit(7), [2, 3, 4]
    result = getattr(circuit, operation)(a, b)
    word = result if isinstance(result, list) else [result]
    solver, clause = Solver(bootstrap_with=[[TRUE]]), []
    for literal in circuit.literals:
        if literal:
            clause.append(literal)
        else:
            solver.add_clause(clause)
            clause = []
    for inputs in product([TRUE], *((n, -n) for n in range(2, 8))):
        numbers = ((x in inputs) + 2 * (y in inputs) - 4 * (z in inputs) for x, y, z in (a, b))
        expected = OPERATIONS[operation](*numbers)
        assert solver.solve(inputs)
        for place, bit in enumerate(word):
            assert not solver.solve([*inputs, -bit if expected >> place & 1 else bit])
