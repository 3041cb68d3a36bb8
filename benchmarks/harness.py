"""What every benchmark shares: one row type, and ways to time a call or a command."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

KONSILIUM = Path(sys.executable).with_name("konsilium")
CORPORA = Path(os.environ["KONSILIUM_CORPORA"]) if os.environ.get("KONSILIUM_CORPORA") else None
"""Rows that need outside data are left out without it."""

HEADER = "| Feature | Through | Input | Time | Peak memory | Peer | Times as fast | Note |\n" + "|---" * 8 + "|"

# A child's peak memory starts from its parent's, so a small process stands between the benchmark and the command.
_METER = """
import os, subprocess, sys, time
start = time.perf_counter()
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
print(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss, os.waitstatus_to_exitcode(status))
"""


@dataclass(frozen=True)
class Timing:
    seconds: float
    cpu_seconds: float
    peak_mb: float | None = None


@dataclass(frozen=True)
class Row:
    feature: str
    interface: str
    """library, command or HTTP"""
    size: str
    timing: Timing
    peer: str = ""
    peer_timing: Timing | None = None
    note: str = ""

    def __str__(self) -> str:
        memory = f"{self.timing.peak_mb:,.0f} MB" if self.timing.peak_mb else ""
        peer = f"{self.peer}: {_duration(self.peer_timing.seconds)}" if self.peer_timing else ""
        ratio = f"{self.peer_timing.seconds / self.timing.seconds:,.1f}" if self.peer_timing else ""
        cells = [
            self.feature,
            self.interface,
            self.size,
            _duration(self.timing.seconds),
            memory,
            peer,
            ratio,
            self.note,
        ]
        return "| " + " | ".join(cells) + " |"


def _duration(seconds: float) -> str:
    if seconds < 0.9995:
        return f"{seconds * 1000:.3g} ms"
    return f"{float(f'{seconds:.3g}'):,g} s"


def time_call(call: Callable[[], object], repeats: int = 3) -> Timing:
    """The best of several runs in this process."""
    timings = []
    for _ in range(repeats):
        wall, cpu = time.perf_counter(), time.process_time()
        call()
        timings.append(Timing(time.perf_counter() - wall, time.process_time() - cpu))
    return min(timings, key=lambda timing: timing.seconds)


def time_program(words: Sequence[object], repeats: int = 1, statuses: Sequence[int] = (0, 1)) -> Timing:
    """The best of several runs of a program, with the peak memory of its largest process."""
    timings = []
    for _ in range(repeats):
        done = subprocess.run([sys.executable, "-S", "-c", _METER, *map(str, words)], capture_output=True, text=True)
        seconds, cpu_seconds, peak, status = map(float, done.stdout.split())
        if status not in statuses or "Traceback" in done.stderr:
            raise RuntimeError(f"{words} ended with status {status:.0f}:\n{done.stderr}")
        timings.append(Timing(seconds, cpu_seconds, peak / (2**20 if sys.platform == "darwin" else 2**10)))
    return min(timings, key=lambda timing: timing.seconds)


def time_command(*words: object, repeats: int = 1) -> Timing:
    return time_program([KONSILIUM, *words], repeats)


def scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="konsilium-benchmark-")


def print_rows(rows: Iterable[Row]) -> None:
    """A Markdown table on standard output; the processor time of each row on standard error."""
    print(HEADER)
    for row in rows:
        print(row, flush=True)
        peer = f", peer {row.peer_timing.cpu_seconds:.3f} s" if row.peer_timing else ""
        print(f"  processor time {row.timing.cpu_seconds:.3f} s{peer}", file=sys.stderr)
