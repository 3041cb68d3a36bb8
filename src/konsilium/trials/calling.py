"""Ask a system about many cases: concurrency, time-outs, retries and throttling."""

import random
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from konsilium.trials.outcomes import UNSEEN, CallFailed, Outcome, ReplyReader
from konsilium.trials.plan import System
from konsilium.trials.systems.line import Line

MAX_WAIT_SECONDS = 600
"""For a model to load, or for a service that asks to wait."""
MAX_THROTTLES = 12
MAX_STRIKES = 20
_FIRST_PAUSE, _LONGEST_PAUSE, _TICK = 0.25, 30, 0.05


class Question(NamedTuple):
    case: str
    key: str
    request: object


@dataclass
class _Timed:
    """A line with the moment at which its call is cut off."""

    line: Line
    deadline: float | None = None
    expired: bool = False
    lock: threading.Lock = field(default_factory=threading.Lock)

    @contextmanager
    def within(self, seconds: float) -> Iterator[None]:
        self.deadline, self.expired = time.monotonic() + seconds, False
        try:
            yield
        finally:
            with self.lock:
                self.deadline = None
            if self.expired:
                self.line.close()
                raise CallFailed("timeout", f"no reply in {seconds:g} s")

    def cut_off(self, now: float) -> None:
        with self.lock:
            if self.deadline is not None and self.deadline <= now:
                self.expired = True
                self.line.abort()


class Caller:
    """Gives each outcome to `record`, one at a time. A case that is dropped by a stop gets none."""

    def __init__(
        self,
        system: System,
        reader: ReplyReader,
        record: Callable[[str, Outcome, object], None],
        stop: threading.Event,
    ) -> None:
        self._system, self._reader, self._record, self._stop = system, reader, record, stop
        self._lock, self._halt = threading.Lock(), threading.Event()
        self._paused_until = self._next_turn = 0.0
        self._strikes = 0
        self._abandoned = False

    def ask_all(self, questions: Iterator[Question], lines: Sequence[Line], tick: Callable[[], None]) -> None:
        """Return when all are asked, on `stop`, or when the system has failed too many cases in a row."""
        timed = [_Timed(line) for line in lines]
        with ThreadPoolExecutor(len(timed)) as pool:
            working = {pool.submit(self._work, each, questions, MAX_STRIKES + len(timed)) for each in timed}
            try:
                while working:
                    if self._stop.is_set():
                        self._halt.set()
                    ended, working = wait(working, _TICK, FIRST_EXCEPTION)
                    for future in ended:
                        future.result()
                    for each in timed:
                        each.cut_off(time.monotonic())
                    tick()
            except BaseException:
                self._abandoned = True
                self._halt.set()
                while wait(working, _TICK).not_done:
                    for each in timed:
                        each.cut_off(float("inf"))
                raise

    def _work(self, timed: _Timed, questions: Iterator[Question], most_strikes: int) -> None:
        with closing(timed.line):
            while not (self._halt.is_set() or self._stop.is_set()):
                with self._lock:
                    question = next(questions, None)
                if question is None or (settled := self._settle(timed, question)) is None:
                    return
                outcome, reply = settled
                with self._lock:
                    self._record(question.case, outcome, reply)
                    weight = 4 if outcome.fault in UNSEEN else 1
                    self._strikes = self._strikes + weight if outcome.status == "failed" else 0
                    if self._strikes >= most_strikes:
                        self._halt.set()

    def _settle(self, timed: _Timed, question: Question) -> tuple[Outcome, object] | None:
        failures = throttles = 0
        while self._await_turn(throttles):
            attempts = failures + throttles + 1
            try:
                with timed.within(MAX_WAIT_SECONDS):
                    timed.line.prepare()
                start = time.perf_counter()
                with timed.within(self._system.timeout):
                    reply = timed.line.ask(question.request, question.key)
                seconds = round(time.perf_counter() - start, 6)
                return self._reader.read(reply)._replace(attempts=attempts, seconds=seconds), reply
            except CallFailed as failure:
                if self._abandoned:
                    break
                throttled = failure.fault == "throttled"
                failures, throttles = failures + (not throttled), throttles + throttled
                too_long = (failure.wait or 0) > MAX_WAIT_SECONDS
                if too_long:
                    self._halt.set()
                elif throttled or failure.wait is not None:
                    with self._lock:  # the service speaks to the client as a whole, so every line waits
                        pause = _pause(throttles) if failure.wait is None else failure.wait
                        self._paused_until = max(self._paused_until, time.monotonic() + pause)
                if too_long or not failure.retry or failures > self._system.retries or throttles > MAX_THROTTLES:
                    return Outcome("failed", error=failure.detail, fault=failure.fault, attempts=attempts), None
                if not throttled:
                    self._halt.wait(_pause(failures))
        return None

    def _await_turn(self, throttles: int) -> bool:
        if self._system.rate:
            with self._lock:
                turn = max(self._next_turn, self._paused_until, time.monotonic())
                self._next_turn = turn + 1 / self._system.rate
            self._halt.wait(turn - time.monotonic())
        while (left := self._paused_until - time.monotonic()) > 0 and not self._halt.is_set():
            self._halt.wait(left + 0.1 / (1 + throttles))  # the case that was turned away most often goes first
        return not self._halt.is_set()


def _pause(count: int) -> float:
    return min(_LONGEST_PAUSE, _FIRST_PAUSE * 2.0 ** (count - 1)) * random.uniform(0.75, 1.25)
