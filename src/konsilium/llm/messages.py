"""What goes to a model and what comes back."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Literal, NamedTuple, Self, TypeAlias

from konsilium.llm.reading import without_reasoning


class Message(NamedTuple):
    role: Literal["system", "user", "assistant"]
    content: str


Chat: TypeAlias = Sequence[Message]
Finish = Literal["stop", "length", "refused"]


@dataclass(frozen=True)
class Reply:
    text: str
    finish: Finish
    version: str
    """The model as the server names it, with the server's fingerprint if it gives one."""
    date: str
    input_tokens: int | None
    output_tokens: int | None
    cached: bool = False

    @property
    def answer(self) -> str:
        """The text without reasoning blocks."""
        return without_reasoning(self.text)


class CallFailed(Exception):
    """A call that brought no reply. The reason never quotes the request or the server's message."""

    def __init__(self, reason: str, status: int | None = None, retry_after: str | None = None) -> None:
        super().__init__(reason)
        self.reason, self.status, self.retry_after = reason, status, retry_after


Outcome: TypeAlias = Reply | CallFailed


@dataclass(frozen=True)
class Usage:
    replies: int
    cached: int
    failed: int
    input_tokens: int | None
    """Spent on this run, so without cached replies. None when the server does not count."""
    output_tokens: int | None
    versions: tuple[str, ...]
    first_date: str | None
    last_date: str | None

    @classmethod
    def of(cls, outcomes: Sequence[Outcome]) -> Self:
        replies = [outcome for outcome in outcomes if isinstance(outcome, Reply)]
        fresh = [reply for reply in replies if not reply.cached]
        dates = [reply.date for reply in replies]
        return cls(
            replies=len(replies),
            cached=len(replies) - len(fresh),
            failed=len(outcomes) - len(replies),
            input_tokens=_total(reply.input_tokens for reply in fresh),
            output_tokens=_total(reply.output_tokens for reply in fresh),
            versions=tuple(sorted({reply.version for reply in replies})),
            first_date=min(dates, default=None),
            last_date=max(dates, default=None),
        )

    def to_json(self) -> dict[str, object]:
        return asdict(self)


def _total(counts: Iterable[int | None]) -> int | None:
    listed = list(counts)
    return None if None in listed else sum(filter(None, listed))
