"""The core, on a model that is defined here and has nothing to do with cars."""

from itertools import pairwise

import pytest
from pysmt.shortcuts import And, Equals, Int
from pysmt.typing import BOOL, INT

from vectorrally import InternalError
from vectorrally._backends.backend import Settings
from vectorrally._backends.z3_solver import Z3
from vectorrally._core.checker import Effort, Refuted, Run, Undecided
from vectorrally._core.cuts import Cut, Range
from vectorrally._core.driver import STRATEGIES, KnownBounds, Report, drive
from vectorrally._core.outcome import Outcome
from vectorrally._core.refinement import Refinement
from vectorrally._core.smt import SmtRelaxation
from vectorrally._core.system import TransitionSystem, fresh_symbols
from vectorrally._failures import GaveUpError


class Frog:
    """Hops 1 to 3 stones forward. Only the judge knows which stones sink."""

    def __init__(self, bank, sinking):
        self.sinking = sinking
        with fresh_symbols():
            self.system = system = TransitionSystem()
            stone, dry = system.state("stone", INT), system.state("dry", BOOL)
            hop = system.input("hop", INT)
            system.start(Equals(stone, Int(0)))
            system.step(And(hop >= 1, hop <= 3), Equals(system.next(stone), stone + hop))
            system.step(system.next(dry), system.next(stone) <= bank)  # so the bank is a dead end
            system.reach(Equals(stone, Int(bank)))

    def seeds(self):
        return []

    def replay(self, states):
        stones = [state["stone"] for state in states]
        wet = [stone for stone in stones if stone in self.sinking]
        cuts = [Cut((Range("stone'", n, n),), "dry", False, "it sinks") for n in wet]
        return cuts or Run(len(stones) - 1, stones)


def settle(frog, strategy="deepen", solver=Z3, fresh=False, max_steps=None):
    relaxation = SmtRelaxation(frog.system, lambda: solver(Settings()), fresh=fresh)
    outcome = Outcome()
    for report in drive(
        Refinement(relaxation, frog), KnownBounds(), STRATEGIES[strategy], max_steps
    ):
        outcome.record("frog", report)
    return outcome


@pytest.mark.parametrize("fresh", [False, True])
@pytest.mark.parametrize("strategy", STRATEGIES)
@pytest.mark.parametrize(
    ("bank", "sinking", "hops"), [(0, [], 0), (12, [], 4), (12, [3, 5, 8, 10], 5)]
)
def test_the_shortest_run(bank, sinking, hops, strategy, fresh):
    outcome = settle(Frog(bank, sinking), strategy, fresh=fresh)
    assert (outcome.status, outcome.run.steps) == ("optimal", hops)
    stones = outcome.run.witness
    assert stones[-1] == bank
    assert all(1 <= b - a <= 3 and b not in sinking for a, b in pairwise(stones))
    assert bool(outcome.efforts["frog"].cuts) == bool(sinking)


def test_a_limit_is_no_proof_of_unreachability():
    outcome = settle(Frog(9, [4, 5, 6]), max_steps=12)
    assert (outcome.status, outcome.lower_bound) == ("unknown", 13)


def test_gallop_asks_few_questions():
    assert len(settle(Frog(90, []), "gallop").history) <= 12


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_unknown_never_yields_optimal(strategy):
    class Unsure(Z3):
        def check(self, assumptions):
            if assumptions == ["run.within@4"]:
                raise GaveUpError("unknown")
            return super().check(assumptions)

    outcome = settle(Frog(15, []), strategy, Unsure)
    assert outcome.status in ("unknown", "feasible")
    assert outcome.lower_bound <= 4
    assert outcome.reason == "frog: unknown"


def test_a_model_that_teaches_nothing_ends_the_search():
    class Forgetful(Frog):
        def replay(self, states):
            return []

    assert isinstance(settle(Forgetful(3, [])).history[-1][1].answer, Undecided)


def test_engines_that_contradict_each_other_give_no_answer():
    outcome = Outcome()
    outcome.record("finder", Report(5, Run(5, None), 0.0, Effort()))
    with pytest.raises(InternalError, match="liar claims"):
        outcome.record("liar", Report(5, Refuted(6), 0.0, Effort()))
