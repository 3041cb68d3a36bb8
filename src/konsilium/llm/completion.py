"""The body of a chat completion, which GigaChat shares with OpenAI-compatible servers."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime

from pydantic import BaseModel, Field, ValidationError

from konsilium.language import Phrase
from konsilium.llm.messages import CallFailed, Finish, Reply

TIMEOUT = Phrase("timeout", "время ожидания истекло")
NO_CONNECTION = Phrase("no connection", "нет соединения")
BAD_CERTIFICATE = Phrase("untrusted certificate; set ca_bundle", "нет доверия сертификату; укажите ca_bundle")
NOT_A_COMPLETION = Phrase("the reply is not a chat completion", "ответ не в формате chat completion")

_FINISHES: dict[str | None, Finish] = {"length": "length", "content_filter": "refused", "blacklist": "refused"}
_BROKEN_OFF = {"error", "abort", "aborted", "insufficient_system_resource"}


class _Part(BaseModel):
    text: str = ""


class _Message(BaseModel):
    content: str | list[_Part] | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Tokens(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    model: str | None = None
    system_fingerprint: str | None = None
    usage: _Tokens | None = None


def read_completion(body: object) -> Reply:
    try:
        completion = _Completion.model_validate(body)
    except ValidationError:
        raise CallFailed(NOT_A_COMPLETION) from None
    choice, tokens = completion.choices[0], completion.usage or _Tokens()
    if choice.finish_reason in _BROKEN_OFF:
        raise CallFailed(Phrase("the server broke off its reply", "сервер прервал ответ"))
    content = choice.message.content or choice.message.refusal or ""
    text = content if isinstance(content, str) else "".join(part.text for part in content)
    return Reply(
        text=text.encode(errors="replace").decode(),  # a reply can end in half of a surrogate pair
        finish="refused" if choice.message.refusal else _FINISHES.get(choice.finish_reason, "stop"),
        version=" ".join(filter(None, [completion.model, completion.system_fingerprint])),
        date=datetime.now(UTC).isoformat(timespec="seconds"),
        input_tokens=tokens.prompt_tokens,
        output_tokens=tokens.completion_tokens,
    )


def status_failure(status: int, headers: Mapping[str, str] | None, *hints: object) -> CallFailed:
    """Of the server's own words only identifiers are kept, since its message may quote the patient's text."""
    named = [hint for hint in hints if isinstance(hint, str) and re.fullmatch(r"[A-Za-z_]{3,40}", hint)]
    return CallFailed(" ".join([f"HTTP {status}", *named]), status, (headers or {}).get("retry-after"))


def connection_failure(cause: BaseException | None) -> CallFailed:
    return CallFailed(BAD_CERTIFICATE if "certificate" in str(cause).lower() else NO_CONNECTION)
