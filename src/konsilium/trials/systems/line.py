"""One way to a system, used by one caller at a time."""

from abc import ABC, abstractmethod
from collections.abc import Callable

import orjson

from konsilium.trials.outcomes import CallFailed

MAX_REPLY_BYTES = 4 * 2**20
EXCERPT = 300


class Line(ABC):
    @abstractmethod
    def ask(self, request: object, key: str) -> object:
        """The reply as JSON values, or CallFailed. `key` is the same for each attempt at a case."""

    def prepare(self) -> None:  # noqa: B027
        """Work before a call that its time-out does not cover, such as loading a model."""

    def abort(self) -> None:  # noqa: B027
        """Called from another thread, to make the call in progress fail."""

    def close(self) -> None:  # noqa: B027
        """Let go of the connection or process; the next call makes a new one."""


class CallableLine(Line):
    """A function in this process. It cannot be interrupted: a late reply counts as a time-out when it comes."""

    def __init__(self, function: Callable[..., object]) -> None:
        self._function = function

    def ask(self, request: object, key: str) -> object:
        from konsilium.trials.systems.host import call

        return unwrap(call(self._function, orjson.dumps(request)))


def unwrap(envelope: bytes) -> object:
    """A function's reply, or its exception as a failure."""
    content = orjson.loads(envelope)
    if "reply" not in content:
        raise CallFailed("error", content["failure"], retry=False)
    return content["reply"]


def parse_reply(body: bytes, hide: Callable[[str], str] = str) -> object:
    if len(body) > MAX_REPLY_BYTES:
        raise CallFailed("unreadable", "the reply is longer than 4 MB", retry=False)
    try:
        return orjson.loads(body.removeprefix(b"\xef\xbb\xbf"))
    except orjson.JSONDecodeError as error:
        raise CallFailed("unreadable", f"not JSON in UTF-8: {hide(body.decode(errors='replace'))[:EXCERPT]}") from error
