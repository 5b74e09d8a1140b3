"""Where a move can end, for each time and speed: interval analysis of one axis.

It knows the rules of motion, the bounds and the goal's extent, and no obstacle. Each lane holds
every end that a race can have, so a formula may leave out the rest: a high speed needs a run-up
behind it and, if the car must stop or turn back for the goal, room to brake ahead.
"""

from vectorrally._engines.encodings.order_ladders import hull
from vectorrally._game.geometry.moves import FAR, Span, is_empty, overlap
from vectorrally._game.rules.course import Course
from vectorrally._game.rules.reach import bounds_of, end_span, top_speed
from vectorrally._game.rules.referee import Referee


class AxisLanes:
    """`room` is a span that the race is known to keep within."""

    def __init__(self, course: Course, axis: int, room: Span = (-FAR, FAR)) -> None:
        self.step, self.top = course.rules.max_acceleration, top_speed(course, axis)
        self.bounds, self.ends = bounds_of(course, axis), overlap(end_span(course, axis), room)
        self.finish, referee = course.rules.finish, Referee.of(course)
        goal = (referee.forward if course.lap else referee.finish).roots[0].extent
        self.goal = goal[axis], goal[axis + 2]
        starts = [start[axis] for start in course.start]
        self.known = [{course.start_speed[axis]: (min(starts), max(starts))}]

    def after(self, moves: int) -> dict[int, Span]:
        """For each speed that this move of a race can have, the span in which it ends."""
        while len(self.known) <= moves:
            self.known.append(self._next(self.known[-1]))
        return self.known[moves]

    def _next(self, lanes: dict[int, Span]) -> dict[int, Span]:
        step, following = self.step, {}
        slowest, fastest = min(lanes, default=0), max(lanes, default=0)
        for speed in range(max(slowest - step, -self.top), min(fastest + step, self.top) + 1):
            earlier = range(max(speed - step, slowest), min(speed + step, fastest) + 1)
            low, high = overlap(hull(*(lanes[v] for v in earlier if v in lanes)), self.bounds)
            ends = overlap((low + speed, high + speed), self._room(speed))
            if not is_empty(ends):
                following[speed] = ends
        return following

    def _room(self, speed: int) -> Span:
        """Where a move at this speed can end, and leave the race winnable."""
        low, high = overlap(self.bounds, self.ends)
        braking = sum(range(abs(speed) - self.step, 0, -self.step))
        can_brake = (low, high - braking) if speed > 0 else (low + braking, high)
        if self.finish == "stop":
            return can_brake
        # Otherwise the goal must not be behind the car as it begins this move.
        before_goal = (-FAR, self.goal[1] + speed) if speed > 0 else (self.goal[0] + speed, FAR)
        return overlap(hull(can_brake, before_goal), self.ends) if speed else self.ends
