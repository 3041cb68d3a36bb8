"""How soon the command and the library answer at all."""

import sys
from collections.abc import Iterator

from benchmarks.harness import Row, time_command, time_program


def measure() -> Iterator[Row]:
    yield Row("`--help`", "command", "", time_command("--help", repeats=5))
    yield Row("`import konsilium`", "library", "", time_program([sys.executable, "-c", "import konsilium"], repeats=5))
