"""Logic gates and two's complement arithmetic, as clauses (Tseitin's encoding).

A word is a list of literals, lowest bit first. Constants fold, and no gate is built twice.
"""

from array import array
from collections.abc import Iterable, Sequence

TRUE = 1  # a variable that the whole formula asserts
Word = Sequence[int]


class Circuit:
    """Gates are numbered on from `inputs`. Each clause in `literals` ends with 0."""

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

    def any_of(self, literals: Iterable[int]) -> int:
        return -self.all_of(-literal for literal in literals)

    def choice(self, condition: int, then: int, otherwise: int) -> int:
        if abs(condition) == TRUE or then == otherwise:
            return then if condition > 0 else otherwise
        if abs(then) == TRUE or abs(otherwise) == TRUE:
            return self.any_of(map(self.all_of, ([condition, then], [-condition, otherwise])))
        gate, new = self._gate("if", condition, then, otherwise)
        if new:
            for taken, branch in (condition, then), (-condition, otherwise):
                self.require(-taken, -branch, gate)
                self.require(-taken, branch, -gate)
        return gate

    def differ(self, a: int, b: int) -> int:
        sign = 1 if (a > 0) == (b > 0) else -1
        a, b = sorted((abs(a), abs(b)))
        return sign * (-TRUE if a == b else self.choice(a, -b, b))

    def majority(self, *three: int) -> int:
        a, b, c = sorted(three, key=abs)
        if abs(a) == TRUE:
            return self.any_of([b, c]) if a > 0 else self.all_of([b, c])
        gate, new = self._gate("most", a, b, c)
        if new:
            for one, other in (a, b), (a, c), (b, c):
                self.require(-one, -other, gate)
                self.require(one, other, -gate)
        return gate

    def add(self, a: Word, b: Word, carry: int = -TRUE) -> Word:
        total: list[int] = []
        for left, right in zip(a, b, strict=True):
            total.append(self.differ(self.differ(left, right), carry))
            if len(total) < len(a):
                carry = self.majority(left, right, carry)
        return total

    def subtract(self, a: Word, b: Word) -> Word:
        return self.add(a, [-bit for bit in b], TRUE)

    def multiply(self, a: Word, b: Word) -> Word:
        total: Word = [-TRUE] * len(a)
        for place, factor in enumerate(a):
            row = [self.all_of([factor, bit]) for bit in b[: len(b) - place]]
            total = self.add(total, [-TRUE] * place + row)
        return total

    def equal(self, a: Word, b: Word) -> int:
        return -self.any_of(self.differ(left, right) for left, right in zip(a, b, strict=True))

    def at_most(self, a: Word, b: Word) -> int:
        """Signed. The highest bit in which the words differ decides."""
        holds = TRUE
        for left, right in zip(a[:-1], b[:-1], strict=True):
            holds = self.majority(-left, right, holds)
        return self.majority(a[-1], -b[-1], holds)

    def _gate(self, *key: str | int) -> tuple[int, bool]:
        if new := key not in self._gates:
            self.variables += 1
            self._gates[key] = self.variables
        return self._gates[key], new
