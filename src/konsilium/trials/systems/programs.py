"""Programs that read a case on standard input and write the reply on standard output. No shell is involved."""

import contextlib
import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

import orjson

from konsilium.trials.outcomes import CallFailed
from konsilium.trials.systems.line import MAX_REPLY_BYTES, Line, parse_reply, unwrap

_GRACE_SECONDS = 2


class CommandLine(Line):
    """A new process for each case."""

    _persistent = False

    def __init__(self, words: Sequence[str], folder: Path) -> None:
        self._words, self._folder = words, folder
        self._process: subprocess.Popen[bytes] | None = None

    def ask(self, request: object, key: str) -> object:
        try:
            return parse_reply(self._exchange(orjson.dumps(request) + b"\n"))
        except CallFailed:
            self.abort()
            self.close()
            raise

    def _exchange(self, request: bytes) -> bytes:
        process = self._process = self._process or self._start()
        assert process.stdin and process.stdout
        with contextlib.suppress(OSError):  # a program that has ended is told by its output and status
            process.stdin.write(request)
            process.stdin.flush() if self._persistent else process.stdin.close()
        reply = (process.stdout.readline if self._persistent else process.stdout.read)(MAX_REPLY_BYTES + 1)
        if (self._persistent and reply) or len(reply) > MAX_REPLY_BYTES:
            return reply
        status = process.wait()
        self.close()
        if status or self._persistent:
            raise CallFailed("error", f"the program ended with status {status}")
        return reply

    def _start(self) -> subprocess.Popen[bytes]:
        pipe = subprocess.PIPE
        try:
            # In its own session, Ctrl+C lets it finish the case, and a time-out can end its children too.
            return subprocess.Popen(self._words, stdin=pipe, stdout=pipe, cwd=self._folder, start_new_session=True)
        except OSError as error:
            raise CallFailed("unreachable", f"{self._words[0]}: {error.strerror}", retry=False) from error

    def abort(self) -> None:
        if (process := self._process) and process.returncode is None:
            with contextlib.suppress(OSError):
                process.kill() if sys.platform == "win32" else os.killpg(process.pid, signal.SIGKILL)

    def close(self) -> None:
        if process := self._process:
            for pipe in filter(None, (process.stdin, process.stdout)):
                with contextlib.suppress(OSError):
                    pipe.close()
            try:
                process.wait(_GRACE_SECONDS)
            except subprocess.TimeoutExpired:
                self.abort()
                process.wait()
        self._process = None


class PersistentLine(CommandLine):
    """One process, and a line for each case. Only an id that comes back shows which case a line answers."""

    _persistent = True

    def ask(self, request: object, key: str) -> object:
        reply = super().ask({"id": key, "case": request}, key)
        if not isinstance(reply, dict) or reply.pop("id", None) != key:
            self.close()
            raise CallFailed("unreadable", 'print exactly one line for each case, with the same "id"', retry=False)
        return reply


class FunctionLine(CommandLine):
    _persistent = True

    def __init__(self, target: str, folder: Path) -> None:
        super().__init__([sys.executable, "-P", str(Path(__file__).with_name("host.py")), target], folder)

    def prepare(self) -> None:
        if self._process is None:
            try:
                unwrap(self._exchange(b""))
            except CallFailed as failure:
                self.close()
                raise CallFailed("unreachable", failure.detail, retry=False) from failure

    def ask(self, request: object, key: str) -> object:
        return unwrap(orjson.dumps(super().ask(request, key)))
