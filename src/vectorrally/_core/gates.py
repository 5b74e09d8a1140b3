"""Two's complement arithmetic in logic gates, all made from one gate: AND, with negated literals.

A word is a list of literals, lowest bit first. Operations mean what they do in SMT-LIB.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence

TRUE = 1  # a variable that is always true
Word = Sequence[int]


class Gates(ABC):
    @abstractmethod
    def all_of(self, literals: Iterable[int]) -> int: ...

    def any_of(self, literals: Iterable[int]) -> int:
        return -self.all_of(-literal for literal in literals)

    def choice(self, condition: int, then: int, otherwise: int) -> int:
        return self.any_of([self.all_of([condition, then]), self.all_of([-condition, otherwise])])

    def majority(self, a: int, b: int, c: int) -> int:
        return self.any_of([self.all_of([a, b]), self.all_of([c, self.any_of([a, b])])])

    def differ(self, a: int, b: int) -> int:
        sign = 1 if (a > 0) == (b > 0) else -1
        a, b = sorted((abs(a), abs(b)))
        return sign * (-TRUE if a == b else self.choice(a, -b, b))

    def select(self, condition: int, then: Word, otherwise: Word) -> Word:
        return [self.choice(condition, a, b) for a, b in zip(then, otherwise, strict=True)]

    def equal(self, a: Word, b: Word) -> int:
        return -self.any_of(self.differ(left, right) for left, right in zip(a, b, strict=True))

    def at_most_unsigned(self, a: Word, b: Word) -> int:
        """The highest bit in which the words differ decides."""
        holds = TRUE
        for left, right in zip(a, b, strict=True):
            holds = self.majority(-left, right, holds)
        return holds

    def at_most(self, a: Word, b: Word) -> int:
        """Signed. Flipping the sign bits gives the same order among unsigned numbers."""
        return self.at_most_unsigned([*a[:-1], -a[-1]], [*b[:-1], -b[-1]])

    def add(self, a: Word, b: Word, carry: int = -TRUE) -> Word:
        total: list[int] = []
        for left, right in zip(a, b, strict=True):
            total.append(self.differ(self.differ(left, right), carry))
            if len(total) < len(a):
                carry = self.majority(left, right, carry)
        return total

    def subtract(self, a: Word, b: Word) -> Word:
        return self.add(a, [-bit for bit in b], TRUE)

    def negate(self, a: Word, when: int = TRUE) -> Word:
        return self.select(when, self.subtract([-TRUE] * len(a), a), a)

    def multiply(self, a: Word, b: Word) -> Word:
        total: Word = [-TRUE] * len(a)
        for place, factor in enumerate(a):
            row = [self.all_of([factor, bit]) for bit in b[: len(b) - place]]
            total = self.add(total, [-TRUE] * place + row)
        return total

    def divide_unsigned(self, a: Word, b: Word) -> tuple[Word, Word]:
        """Quotient and remainder, by long division. Dividing by 0 gives all ones, and `a`."""
        quotient: list[int] = []
        rest: Word = [-TRUE] * len(a)
        divisor = [*b, -TRUE]
        for bit in reversed(a):
            doubled = [bit, *rest]
            quotient.insert(0, fits := self.at_most_unsigned(divisor, doubled))
            rest = self.select(fits, self.subtract(doubled, divisor), doubled)[:-1]
        return quotient, rest

    def divide(self, a: Word, b: Word) -> tuple[Word, Word]:
        """Signed. The quotient is rounded towards 0, and the remainder has the sign of `a`."""
        quotient, rest = self.divide_unsigned(self.negate(a, a[-1]), self.negate(b, b[-1]))
        return self.negate(quotient, self.differ(a[-1], b[-1])), self.negate(rest, a[-1])

    def shift_right(self, a: Word, places: Word, fill: int = -TRUE) -> Word:
        """A barrel shifter: one stage for each bit of `places`."""
        for power, bit in enumerate(places):
            stride = min(1 << power, len(a))
            a = self.select(bit, [*a[stride:], *[fill] * stride], a)
        return a
