"""The process that holds a Python function under test, so that a hang or a crash costs one case and not the trial."""

import functools
import importlib
import os
import runpy
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import orjson


def call(function: Callable[..., object], request: bytes) -> bytes:
    try:
        return orjson.dumps({"reply": function(orjson.loads(request))}, option=orjson.OPT_SERIALIZE_NUMPY)
    except Exception as error:
        return _failure(error)


def _failure(error: Exception) -> bytes:
    return orjson.dumps({"failure": f"{type(error).__name__}: {error}"[:300].encode(errors="replace").decode()})


def _load(target: str) -> Callable[..., object]:
    source, _, name = target.rpartition(":")
    is_file = source.endswith(".py")
    sys.path.insert(0, str(Path(source).resolve().parent if is_file else Path.cwd()))
    names = runpy.run_path(source, run_name=Path(source).stem) if is_file else vars(importlib.import_module(source))
    first, *rest = name.split(".")
    found: Any = functools.reduce(getattr, rest, names[first]) if first in names else None
    if not callable(found):
        raise LookupError(f"{source} has no function {name}")
    function: Callable[..., object] = found
    return function


def _serve(target: str) -> None:
    with os.fdopen(os.dup(1), "wb") as replies:
        os.dup2(2, 1)  # what the function prints must not pass for a reply
        try:
            function = _load(target)
        except Exception as error:
            replies.write(_failure(error) + b"\n")
            return
        replies.write(b'{"reply": null}\n')
        replies.flush()
        for request in sys.stdin.buffer:
            replies.write(call(function, request) + b"\n")
            replies.flush()


if __name__ == "__main__":
    _serve(sys.argv[1])
