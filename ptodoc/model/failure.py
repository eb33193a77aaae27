"""The one exception that users see."""


class Failure(Exception):
    """The job could not be done: what is wrong and where, and the way out."""

    def __init__(self, problem: str, remedy: str = "") -> None:
        super().__init__(problem, remedy)
        self.problem = problem
        self.remedy = remedy


class OutOfReach(Failure):
    """A revision's file cannot be had. It is no fault of that revision, or of its settings."""
