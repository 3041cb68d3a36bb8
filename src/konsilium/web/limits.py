"""How large, how deep and how frequent requests may be."""

import math
import threading
import time
from dataclasses import dataclass

import numpy as np

_MOST_CALLERS = 10_000
_NOT_STRUCTURE = bytes(set(range(256)).difference(b'[]{}"'))


@dataclass(frozen=True)
class Limits:
    upload_bytes: int = 64 * 2**20
    json_bytes: int = 4 * 2**20
    nesting: int = 64
    requests_per_minute: int = 12_000
    """For each token."""
    failures_per_minute: int = 600
    """Requests without a valid token, for each address. They never lock out a valid one."""


class RateLimit:
    """A token bucket for each caller, which holds a minute's worth of requests."""

    def __init__(self, per_minute: int) -> None:
        self._per_minute = per_minute
        self._buckets: dict[str, tuple[float, float]] = {}
        self._lock = threading.Lock()

    def wait(self, caller: str) -> int:
        """0 when the request may go ahead, and it is then counted; else the seconds to wait."""
        now = time.monotonic()
        with self._lock:
            left, then = self._buckets.pop(caller, (self._per_minute, now))
            left = min(self._per_minute, left + (now - then) * self._per_minute / 60)
            self._buckets[caller] = (left - 1 if left >= 1 else left, now)
            if len(self._buckets) > _MOST_CALLERS:
                del self._buckets[next(iter(self._buckets))]
        return 0 if left >= 1 else math.ceil((1 - left) * 60 / self._per_minute)


def nests_deeper(content: bytes, limit: int) -> bool:
    """Whether JSON nests deeper than the limit, told without parsing it."""
    if content.count(b"[") + content.count(b"{") <= limit:
        return False
    structure = content.replace(b"\\\\", b"").replace(b'\\"', b"").translate(None, _NOT_STRUCTURE)
    marks = np.frombuffer(structure, np.uint8)
    quotes = marks == ord('"')
    brackets = marks[~(np.logical_xor.accumulate(quotes) | quotes)]
    steps = np.where((brackets == ord("[")) | (brackets == ord("{")), np.int8(1), np.int8(-1))
    return bool(steps.cumsum(dtype=np.int32).max(initial=0) > limit)
