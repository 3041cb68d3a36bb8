"""Progress of long jobs: the library reports it, and each interface shows it in its own way."""

from collections.abc import Callable

Progress = Callable[[int, int | None], None]
"""Called with the number of items done and the total, where that is known."""


def no_progress(done: int, total: int | None) -> None:
    """The default for callers that show nothing."""
