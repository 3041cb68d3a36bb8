"""The command line: parse, call the library, show."""

import importlib
import io
import pkgutil
import sys

from konsilium.cli import commands
from konsilium.cli.app import app
from konsilium.errors import InputError
from konsilium.language import default_language, translate

BAD_INPUT = 2


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8")  # Windows would write a pipe in its ANSI code page
    for module in pkgutil.iter_modules(commands.__path__):
        importlib.import_module(f"{commands.__name__}.{module.name}")
    try:
        app()
    except InputError as error:
        print(translate(error.message, default_language()), file=sys.stderr)
        sys.exit(BAD_INPUT)
    except OSError as error:
        print(f"{error.filename}: {error.strerror}" if error.filename else error, file=sys.stderr)
        sys.exit(BAD_INPUT)
