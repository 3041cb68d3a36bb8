"""Results go to standard output; progress and messages to standard error."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from konsilium.language import default_language, translate
from konsilium.progress import Progress, no_progress


def print_json(content: object) -> None:
    """One line of JSON. NaN and infinity become null."""
    import orjson

    sys.stdout.flush()
    sys.stdout.buffer.write(orjson.dumps(content, option=orjson.OPT_APPEND_NEWLINE | orjson.OPT_SERIALIZE_NUMPY))


def note(message: str) -> None:
    print(message, file=sys.stderr)


@contextmanager
def progress_bar(description: str) -> Iterator[Progress]:
    """A bar on standard error, drawn only on a terminal."""
    if not sys.stderr.isatty():
        yield no_progress
        return
    from rich.console import Console
    from rich.progress import Progress as Bar

    with Bar(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(translate(description, default_language()), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
