"""A per-word cache that C loops such as `map` can read without entering Python."""

from collections.abc import Callable
from typing import TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")

MAX_ENTRIES = 150_000


class Memo(dict[Key, Value]):
    """`memo[key]` computes a value once. It starts afresh when full, so memory stays flat on endless input."""

    __slots__ = ("_compute",)

    def __init__(self, compute: Callable[[Key], Value]) -> None:
        self._compute = compute

    def __missing__(self, key: Key) -> Value:
        if len(self) >= MAX_ENTRIES:
            self.clear()
        value = self[key] = self._compute(key)
        return value
