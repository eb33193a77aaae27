"""The one exception that users see."""


class Failure(Exception):
    """The job could not be done: what is wrong and where, and the way out."""

    def __init__(self, problem: str, remedy: str = "") -> None:
        super().__init__(problem, remedy)
        self.problem = problem
        self.remedy = remedy


class OutOfReach(Failure):
    """A revision's file cannot be had. It is no fault of that revision, or of its settings."""


class UnreadableModule(Failure):
    """A Python file that some rules cannot do without. A check skips them, and other commands end."""

    def __init__(self, problem: str, path: str) -> None:
        super().__init__(problem, "Mend it, or run ptodoc on a Python as new as the project's.")
        self.path = path
        self.args = (problem, path)  # as it comes back from a worker
