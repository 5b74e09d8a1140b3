"""Driving a plan's order under all the rules, obstacles included: a beam search, move by move.

A layer keeps two kinds of car. Some have the best outlook in open space, detours added. The others
are the farthest along the road at each speed, slowest first, so that one can always still brake.
"""

from collections.abc import Generator, Sequence
from itertools import count

import numpy as np
from numpy.typing import NDArray

from vectorrally._engines.tours.candidates import Plan
from vectorrally._engines.tours.roadmap import Roadmap
from vectorrally._engines.tours.stops import Checkpoint, Start, Stop, distinct
from vectorrally._game.rules.arrays import Bools, Ints

_PATIENCE = 60  # layers in which no car gets farther, besides those that it may take to brake
_OUTLOOKS = 48  # candidates of the next stop that a car is judged by

Cars = Ints  # a row for each: its state, and the turn of the stop that it is heading for


def steer(
    stops: Sequence[Stop], roadmap: Roadmap, plan: Plan, width: int, most: int | None
) -> Generator[None, None, Ints | None]:
    """Pauses after each layer, and returns a path of at most so many moves, if it finds one."""
    start = stops[0]
    assert isinstance(start, Start)
    driver = _Driver(stops, roadmap, plan)
    cars = np.pad(start.states, ((0, 0), (0, 1)), constant_values=1)
    driver.collect(cars, cars[:, :4] * (1, 1, 0, 0))
    history = [(cars[:, :2], np.arange(len(cars)))]
    least_left, deadline = np.inf, 0
    for move in count(1) if most is None else range(1, most + 1):
        cars, parents, wins = driver.advance(cars, move)
        if wins.any():
            car, backward = parents[wins.argmax()], [cars[wins.argmax(), :2]]
            for positions, parents in reversed(history):
                backward.append(positions[car])
                car = parents[car]
            return np.array(backward[::-1])
        if not len(cars):
            break
        kept, left = driver.select(cars, width)
        cars = cars[kept]
        history.append((cars[:, :2].astype(np.int32), parents[kept].astype(np.int32)))
        if left < least_left:
            braking = np.abs(cars[:, 2:4]).max() // driver.motion.acceleration
            least_left, deadline = left, move + _PATIENCE + 4 * braking
        if move > deadline:
            break
        yield
    return None


class _Driver:
    def __init__(self, stops: Sequence[Stop], roadmap: Roadmap, plan: Plan) -> None:
        self.stops, self.roadmap, self.plan = stops, roadmap, plan
        self.judge, self.motion = stops[0].judge, stops[0].judge.motion
        self.last = len(stops) - 1
        most = self.motion.acceleration
        self.accelerations = self.judge.accelerations({0, 1, most // 2, most})
        roads, detours = self._ways(plan.order[1:], roadmap.places[plan.order[:-1]])
        if not self.judge.course.finish:
            roads[-1] = detours[-1] = 0
        self.road_after = np.append(roads[::-1].cumsum()[::-1], 0)
        self.detours_after = np.append(detours[::-1].cumsum()[::-1], 0)

    def advance(self, cars: Cars, move: int) -> tuple[Cars, Ints, Bools]:
        """The distinct cars after one more move, the parent of each, and which have won."""
        judge = self.judge
        parents = np.arange(len(cars)).repeat(len(self.accelerations))
        after, changes = cars[parents], np.tile(self.accelerations, (len(cars), 1))
        after[:, 2:4] += changes
        after[:, :2] += after[:, 2:4]
        fits = (np.abs(after[:, 2:4]) <= self.motion.top_speed).all(axis=1)
        kept = np.flatnonzero(fits & judge.obeys(after[:, :4], changes, move))
        kept = kept[distinct(after[kept])]
        after, parents = after[kept], parents[kept]
        is_legal, was_due = judge.is_legal(after[:, :4]), after[:, 4] == self.last
        self.collect(after, after[:, :4])
        # Part of a move through a `cross` finish does not count, so it is trusted to collect none.
        wins = was_due if judge.referee.may_overshoot else is_legal & (after[:, 4] == self.last)
        wins[wins] = judge.reaches_finish(after[wins, :4])
        kept = np.flatnonzero(is_legal | wins)
        return after[kept], parents[kept], wins[kept]

    def collect(self, cars: Cars, moves: Ints) -> None:
        """Let each car head for the first stop that its move has not met."""
        waiting = np.arange(len(cars))
        while len(waiting):
            turns, is_met = cars[waiting, 4], np.zeros(len(waiting), dtype=bool)
            for turn in np.unique(turns).tolist():
                if isinstance(stop := self.stops[self.plan.order[turn]], Checkpoint):
                    is_met[turns == turn] = stop.is_met_by(moves[waiting[turns == turn]])
            waiting = waiting[is_met]
            cars[waiting, 4] += 1

    def select(self, cars: Cars, width: int) -> tuple[Ints, float]:
        """The cars to keep, and the least road that any has left."""
        turns, boxes = cars[:, 4], self.motion.boxes(cars[:, :4])
        stops = self.plan.order[turns]
        roads, moves = self._ways(stops, cars[:, :2])
        for turn in np.unique(turns).tolist():
            outlook = (column[:_OUTLOOKS] for column in self.plan.outlooks[turn])
            moves[turns == turn] += self.motion.least_onward(boxes[turns == turn], *outlook)[0]
        left = roads + self.road_after[turns] + (self.last - turns)
        hopeful = np.lexsort((left, moves + self.detours_after[turns]))[:width]

        beeline = np.hypot(*(cars[:, :2] - self.roadmap.places[stops]).T)
        by_road = np.lexsort((beeline, left))
        leaders = by_road[distinct(cars[by_road, 2:4])]
        leaders = leaders[np.abs(cars[leaders, 2:4]).sum(axis=1).argsort(kind="stable")[:width]]
        return np.union1d(hopeful, leaders), left.min()

    def _ways(self, stops: Ints, points: Ints) -> tuple[Ints, NDArray[np.float64]]:
        """The road from each point to its stop, and about the moves that obstacles add to it."""
        roads, rough = self.roadmap.by_road(stops, points), self.motion.rough_moves
        return roads, rough(roads) - rough(self.roadmap.straight(stops, points))
