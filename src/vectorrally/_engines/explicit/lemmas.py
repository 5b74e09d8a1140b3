"""The shadows as lemmas for a solver: where the car can be at each step of a race of k moves."""

from vectorrally._core.cuts import Range
from vectorrally._core.refinement import Windows
from vectorrally._engines.explicit.projection import shadows
from vectorrally._game.geometry.moves import FAR
from vectorrally._game.rules.course import Course
from vectorrally._game.rules.reach import Reach
from vectorrally._game.rules.referee import Referee

_MOST_MOVES = 10_000


class Lemmas:
    def __init__(self, course: Course) -> None:
        referee = Referee.of(course)
        # The shadows speak of races of one move or more.
        self.shadows = None if referee.winning_starts() else shadows(referee)
        if self.shadows:
            self.least = max(shadow.least for shadow in self.shadows)
        else:
            self.least = flat_out(referee)

    def windows(self, k: int) -> Windows:
        if k < self.least:
            return None
        if not self.shadows:
            return ()
        windows: list[list[Range]] = [[] for _ in range(k + 1)]
        for name, shadow in zip("xy", self.shadows, strict=True):
            for window, (start, speed) in zip(windows[1:], shadow.departures(k), strict=True):
                if len(start):  # else every race is over by now
                    end = start + speed
                    window.append(Range(name, int(end.min()), int(end.max())))
                    window.append(Range(f"v{name}", int(speed.min()), int(speed.max())))
        return windows


def flat_out(referee: Referee) -> int:
    """A lower bound that needs no shadows: the moves before the car can be level with its goal."""
    return 0 if referee.winning_starts() else max(_until_level(referee, axis) for axis in (0, 1))


def _until_level(referee: Referee, axis: int) -> int:
    (goal,) = referee.forward.roots or referee.finish.roots
    reach, (left, right) = Reach(referee.course, axis), (FAR, -FAR)
    for moves in range(_MOST_MOVES):
        low, high = reach.after(moves).position
        left, right = min(left, low), max(right, high)
        if left <= goal.extent[axis + 2] and goal.extent[axis] <= right:
            return moves
    return _MOST_MOVES
