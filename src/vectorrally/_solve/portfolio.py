"""Which engines run for a choice of solver, and in what order."""

from dataclasses import replace

from vectorrally._rally.course import Course
from vectorrally._solve.plan import AUTO, Choice, named_engine
from vectorrally._solvers.race import Engine, Limits


def engines_for(course: Course, choice: Choice, limits: Limits) -> list[Engine]:
    if choice.solver == AUTO:
        choice = replace(choice, solver="z3", encoding="cuts")
    return [named_engine(course, choice, limits)]
