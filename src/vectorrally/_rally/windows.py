from vectorrally._bmc.refinement import Windows
from vectorrally._rally.course import Course


class Lemmas:
    def __init__(self, course: Course) -> None:
        self.course = course

    def windows(self, k: int) -> Windows:
        return ()
