"""`vectorrally review`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit

from vectorrally._cli import options
from vectorrally._cli.printing import print_notes, print_rules, print_warnings
from vectorrally._core.outcome import EXIT_CODES
from vectorrally._game.rules.course import Course
from vectorrally._game.rules.replay import Path as Points
from vectorrally._questions.review import Review, review


@options.takes_course
def command(
    course: Course,
    file: Annotated[Path, Argument(help="A game, finished or not, in a form that `check` reads.")],
    accelerations: options.Accelerations = False,
    keypad: options.Keypad = False,
    timeout: options.Timeout = None,
    memory_limit: options.MemoryLimit = None,
    plot: options.Plot = None,
    json: options.Json = False,
) -> None:
    """Compare a game with the best play, move by move.

    Exits 0 once it is reviewed, 1 if the course cannot be won, and 3 when a limit came first.

    Example: vectorrally review paper my-game.txt --plot review.svg
    """
    print_notes(course)
    reviewed = review(
        course,
        file,
        accelerations=accelerations,
        keypad=keypad,
        timeout=timeout,
        memory_limit=memory_limit,
    )
    if json:
        print(reviewed.to_json())
    else:
        print(reviewed)
        print_rules(reviewed._course)
        if reviewed.optimum is not None:
            _print_moves(reviewed)
    print_warnings(reviewed.warnings)
    if plot:
        reviewed.plot(plot)
    raise Exit(EXIT_CODES[reviewed.status])


def _print_moves(reviewed: Review) -> None:
    width = max(len("position"), *(len(str(point)) for point in reviewed.path))
    print(f"\nmove  {'position':>{width}}  moves left")
    for number, (point, left) in enumerate(zip(reviewed.path, reviewed.moves_left, strict=True)):
        shown = "-" if left is None else left
        print(f"{number:4}  {point!s:>{width}}  {shown:>10}  {_remark(reviewed, number)}".rstrip())
    print()
    if reviewed.way_on:
        print(f"Best way on: {_points(reviewed.way_on)}")
    print(f"Best play: {_points(reviewed.best or ())}")


def _remark(reviewed: Review, move: int) -> str:
    if reviewed.fault and move == len(reviewed.path) - 1:
        return "illegal"
    if move == reviewed.doomed:
        return "doomed"
    if move not in reviewed.lost:
        return ""
    before, after = reviewed.moves_left[move - 1 : move + 1]
    assert before is not None
    assert after is not None
    return f"lost {after + 1 - before}"


def _points(path: Points) -> str:
    return " ".join(f"({x},{y})" for x, y in path)
