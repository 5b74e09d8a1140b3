"""An and-inverter graph with latches, and its bytes in binary AIGER (Biere, 2007)."""

from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import count

from vectorrally._core.gates import TRUE, Gates


class AndInverterGraph(Gates):
    """Every latch is false in the first frame. Constants fold, and no gate is built twice."""

    def __init__(self) -> None:
        self.inputs: dict[int, str] = {}  # the name of each
        self.latches: dict[int, str] = {}
        self.feeds: dict[int, int] = {}  # what each latch holds in the next frame
        self._gates: dict[tuple[int, int], int] = {}
        self._variables = count(TRUE + 1)

    def input(self, name: str) -> int:
        self.inputs[variable := next(self._variables)] = name
        return variable

    def latch(self, name: str) -> int:
        self.latches[variable := next(self._variables)] = name
        return variable

    def all_of(self, literals: Iterable[int]) -> int:
        return reduce(self._both, literals, TRUE)

    def _both(self, first: int, second: int) -> int:
        a, b = sorted((first, second), key=abs)
        if a in (TRUE, b):
            return b
        if a in (-TRUE, -b):
            return -TRUE
        if (a, b) not in self._gates:
            self._gates[a, b] = next(self._variables)
        return self._gates[a, b]

    def aiger(self, output: int, name: str, comment: str) -> bytes:
        """The file of the graph with this one output."""
        variables = [*self.inputs, *self.latches, *self._gates.values()]
        codes = {TRUE: 1} | {variable: 2 * n for n, variable in enumerate(variables, 1)}

        def code(literal: int) -> int:
            return codes[abs(literal)] ^ (literal < 0)

        sizes = len(variables), len(self.inputs), len(self.latches), 1, len(self._gates)
        fed = (self.feeds[latch] for latch in self.latches)
        opening = ["aig {} {} {} {} {}".format(*sizes)]
        opening += [str(code(literal)) for literal in (*fed, output)]
        gates = bytearray()
        for operands, gate in self._gates.items():
            lower, higher = sorted(map(code, operands))
            gates.extend((*_varint(code(gate) - higher), *_varint(higher - lower)))
        closing = [f"i{n} {symbol}" for n, symbol in enumerate(self.inputs.values())]
        closing += [f"l{n} {symbol}" for n, symbol in enumerate(self.latches.values())]
        return _lines(opening) + gates + _lines([*closing, f"o0 {name}", "c", comment])


def _varint(number: int) -> Iterator[int]:
    """Seven bits a byte, lowest first. The top bit says that more follow."""
    while number >= 0x80:
        yield number & 0x7F | 0x80
        number >>= 7
    yield number


def _lines(lines: list[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()
