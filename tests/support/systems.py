"""Textbook transition systems. Each maker gives a system and its bad state."""

import random
from itertools import combinations

from pysmt.shortcuts import BV, And, Equals, Iff, Implies, Int, Ite, Not, Or, Real
from pysmt.typing import BOOL, INT, REAL, BVType

from vectorrally.core import TransitionSystem

IDLE, ASKING, WAITING, CRITICAL = range(4)


def fischer(count, write_within=1, wait=2):
    """Fischer's mutual exclusion, which is safe when `wait` exceeds `write_within`."""
    system = TransitionSystem()
    places = [system.state(f"place{n}", INT) for n in range(count)]
    clocks = [system.state(f"clock{n}", REAL) for n in range(count)]
    lock, delay = system.state("lock", INT), system.input("delay", REAL)
    system.start(*(Equals(v, Int(0)) for v in (*places, lock)))
    system.start(*(Equals(clock, Real(0)) for clock in clocks))

    def changing(changes):
        return And(Equals(system.next(v), changes.get(v, v)) for v in (*places, *clocks, lock))

    ways = [And(delay >= 0, changing({clock: clock + delay for clock in clocks}))]
    for n, (place, clock) in enumerate(zip(places, clocks, strict=True), 1):
        mine, free = Equals(lock, Int(n)), Equals(lock, Int(0))
        for here, guard, there, changes in [
            (IDLE, [free], ASKING, {clock: Real(0)}),
            (ASKING, [], WAITING, {clock: Real(0), lock: Int(n)}),
            (WAITING, [clock >= wait, mine], CRITICAL, {}),
            (WAITING, [clock >= wait, Not(mine)], IDLE, {}),
            (CRITICAL, [], IDLE, {lock: Int(0)}),
        ]:
            moved = changing({place: Int(there), **changes})
            ways.append(And(Equals(place, Int(here)), *guard, moved))
        system.step(system.next(Implies(Equals(place, Int(ASKING)), clock <= write_within)))
    system.step(Or(ways))
    inside = [Equals(place, Int(CRITICAL)) for place in places]
    return system, Or(map(And, combinations(inside, 2)))


def gas_burner(rest=30):
    """A leak lasts at most 1 s, and none follows for `rest`. Past 60 s, at most a 20th leaks."""
    system = TransitionSystem()
    clock, time, leaked = (system.state(name, REAL) for name in ("clock", "time", "leaked"))
    leaking, delay = system.state("leaking", BOOL), system.input("delay", REAL)
    switch = system.input("switch", BOOL)
    system.start(leaking, *(Equals(v, Real(0)) for v in (clock, time, leaked)))
    system.step(
        delay >= 0,
        Implies(leaking, clock + delay <= 1),
        Implies(And(switch, Not(leaking)), clock + delay >= rest),
        Iff(system.next(leaking), Not(Iff(leaking, switch))),
        Equals(system.next(clock), Ite(switch, Real(0), clock + delay)),
        Equals(system.next(time), time + delay),
        Equals(system.next(leaked), Ite(leaking, leaked + delay, leaked)),
    )
    return system, And(time >= 60, leaked * 20 > time)


def even_counter(start=0, width=16):
    system = TransitionSystem()
    x = system.state("x", BVType(width))
    system.start(Equals(x, BV(start, width)))
    system.step(Equals(system.next(x), x + 2))
    return system, Equals(x, BV(7, width))


def random_graph(seed, size=9):
    """A graph with dead ends, on four Booleans: the system, a goal, and its distance or None."""
    draw = random.Random(seed)
    edges = [
        (a, b) for a in range(size) for b in draw.sample(range(size), draw.choice([0, 1, 2, 2]))
    ]
    goal, distance, queue = draw.randrange(size), {0: 0}, [0]
    for node in queue:
        for a, b in edges:
            if a == node and b not in distance:
                distance[b] = distance[a] + 1
                queue.append(b)
    system = TransitionSystem()
    bits = [system.state(f"bit{n}", BOOL) for n in range(4)]

    def at(node):
        return And(bit if node >> n & 1 else Not(bit) for n, bit in enumerate(bits))

    system.start(at(0))
    system.step(Or(And(at(a), system.next(at(b))) for a, b in edges))
    return system, at(goal), distance.get(goal)
