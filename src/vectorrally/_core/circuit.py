"""Logic gates as clauses (Tseitin's encoding). Constants fold, and no gate is built twice."""

from array import array
from collections.abc import Iterable

from vectorrally._core.gates import TRUE, Gates


class Circuit(Gates):
    """Gates are numbered on from `inputs`. Each clause in `literals` ends with 0.

    The whole formula must assert `TRUE`.
    """

    def __init__(self, inputs: int) -> None:
        self.variables = inputs
        self.literals = array("i")
        self._gates: dict[tuple[str | int, ...], int] = {}

    def require(self, *clause: int) -> None:
        if TRUE not in clause:
            self.literals.extend([n for n in dict.fromkeys(clause) if n != -TRUE] or [-TRUE])
            self.literals.append(0)

    def all_of(self, literals: Iterable[int]) -> int:
        parts = set(literals) - {TRUE}
        if -TRUE in parts or any(-part in parts for part in parts):
            return -TRUE
        if len(parts) < 2:
            return parts.pop() if parts else TRUE
        ordered = sorted(parts)
        gate, new = self._gate("and", *ordered)
        if new:
            for part in ordered:
                self.require(-gate, part)
            self.require(gate, *(-part for part in ordered))
        return gate

    def choice(self, condition: int, then: int, otherwise: int) -> int:
        if abs(condition) == TRUE or then == otherwise:
            return then if condition > 0 else otherwise
        if abs(then) == TRUE or abs(otherwise) == TRUE:
            return super().choice(condition, then, otherwise)
        gate, new = self._gate("if", condition, then, otherwise)
        if new:
            for taken, branch in (condition, then), (-condition, otherwise):
                self.require(-taken, -branch, gate)
                self.require(-taken, branch, -gate)
        return gate

    def majority(self, a: int, b: int, c: int) -> int:
        a, b, c = sorted((a, b, c), key=abs)
        if abs(a) == TRUE:
            return self.any_of([b, c]) if a > 0 else self.all_of([b, c])
        gate, new = self._gate("most", a, b, c)
        if new:
            for one, other in (a, b), (a, c), (b, c):
                self.require(-one, -other, gate)
                self.require(one, other, -gate)
        return gate

    def _gate(self, *key: str | int) -> tuple[int, bool]:
        if new := key not in self._gates:
            self.variables += 1
            self._gates[key] = self.variables
        return self._gates[key], new
