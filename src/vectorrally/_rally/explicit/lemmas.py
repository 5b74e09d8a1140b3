"""The shadows as lemmas for a solver: where the car can be at each step of a race of k moves."""

from vectorrally._bmc.cuts import Range
from vectorrally._bmc.refinement import Windows
from vectorrally._rally.course import Course
from vectorrally._rally.explicit.shadow import shadows
from vectorrally._rally.referee import Referee


class Lemmas:
    def __init__(self, course: Course) -> None:
        referee = Referee(course)
        # The shadows speak of races of one move or more.
        won_at_start = any(referee.begin(start)[1] for start in course.start)
        self.shadows = None if won_at_start else shadows(referee)

    def windows(self, k: int) -> Windows:
        if not self.shadows:
            return ()
        if k < max(shadow.least for shadow in self.shadows):
            return None
        windows: list[list[Range]] = [[] for _ in range(k + 1)]
        for name, shadow in zip("xy", self.shadows, strict=True):
            for window, (start, speed) in zip(windows[1:], shadow.departures(k), strict=True):
                if len(start):  # else every race is over by now
                    end = start + speed
                    window.append(Range(name, int(end.min()), int(end.max())))
                    window.append(Range(f"v{name}", int(speed.min()), int(speed.max())))
        return windows
