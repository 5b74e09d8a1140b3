"""VMT-LIB (Cimatti, Griggio and Tonetta, 2021): SMT-LIB, with annotations that name the parts."""

from vectorrally._core.system import TransitionSystem
from vectorrally._core.timeless import Timeless
from vectorrally._export.header import comments


def write(system: TransitionSystem, header: list[str]) -> bytes:
    text = Timeless(system)
    pairs = zip(text.now.items(), text.next, strict=True)
    parts = [
        comments(";", [*header, "The property says that the goal is never reached."]),
        text.declarations(),
        *(
            f"(define-fun state.{now} () {sort} (! {now} :next {later}))\n"
            for (now, sort), later in pairs
        ),
        f"(define-fun system.init () Bool (! {text.start} :init true))\n",
        f"(define-fun system.trans () Bool (! {text.step} :trans true))\n",
        f"(define-fun system.property () Bool (! (not {text.goal}) :invar-property 0))\n",
        "(assert true)\n",  # as other writers of VMT end
    ]
    return "".join(parts).encode()
