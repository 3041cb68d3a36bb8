"""Which language model to call, and how. Nothing is taken from the environment unless it is named here."""

import os
from pathlib import Path
from typing import Literal, Self
from urllib.parse import urlsplit

from pydantic import Field, JsonValue, field_validator, model_validator

from konsilium.descriptions import Description, read_description
from konsilium.errors import InputError
from konsilium.language import Phrase

_SET_BY_THE_CLIENT = {"model", "messages", "stream", "n", "temperature", "max_tokens"}


class ChatModel(Description):
    name: str = Field(min_length=1)
    """As the server knows it."""
    url: str
    api: Literal["openai", "gigachat"] = "openai"
    key_env: str | None = Field(None, pattern=r"^[A-Z_][A-Z0-9_]*$")
    """The environment variable that holds the key."""
    auth_url: str | None = None
    """Where GigaChat exchanges the key for a token. Without it the key is taken to be a token."""
    scope: str = "GIGACHAT_API_PERS"
    temperature: float | Literal["default"] = 0.0
    """`default` sends none, for models that refuse one."""
    max_tokens: int | None = Field(None, ge=1)
    extra: dict[str, JsonValue] = Field(default_factory=dict)
    """Further fields of the request, such as `seed` or `top_p`."""
    timeout: float = Field(300, gt=0, le=3600)
    retries: int = Field(3, ge=0, le=20)
    concurrency: int = Field(4, ge=1, le=256)
    ca_bundle: Path | None = None
    proxy: str | None = None

    @field_validator("url", "auth_url", "proxy")
    @classmethod
    def _plain_address(cls, url: str | None) -> str | None:
        if url is None:
            return None
        parts = urlsplit(url.strip())
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError("write a full address, such as http://127.0.0.1:8000/v1")
        if "@" in parts.netloc or parts.query or parts.fragment:
            raise ValueError("an address is recorded with the results, so it may hold no password or query")
        return parts.geturl().rstrip("/").removesuffix("/chat/completions")

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.temperature != "default" and not 0 <= self.temperature <= 2:
            raise ValueError("temperature lies between 0 and 2")
        if taken := _SET_BY_THE_CLIENT & self.extra.keys():
            raise ValueError(f"extra may not set {', '.join(sorted(taken))}")
        if self.auth_url and (self.api != "gigachat" or not self.key_env):
            raise ValueError('auth_url goes with api = "gigachat" and key_env')
        return self

    def key(self) -> str | None:
        if self.key_env is None:
            return None
        key = os.environ.get(self.key_env, "").strip()
        if not key or not key.isascii() or not key.isprintable():
            message = Phrase(
                "Put the key for {} in the environment variable {}.", "Запишите ключ для {} в переменную окружения {}."
            )
            raise InputError(message.format(self.url, self.key_env))
        return key

    def sampling(self) -> dict[str, JsonValue]:
        """The fields of a request, apart from its messages."""
        fields: dict[str, JsonValue] = {"model": self.name, **self.extra}
        if self.temperature != "default":
            fields["temperature"] = self.temperature
        if self.max_tokens is not None:
            fields["max_tokens"] = self.max_tokens
        return fields


def read_chat_model(source: ChatModel | str | Path) -> ChatModel:
    if isinstance(source, ChatModel):
        return source
    model = read_description(source, ChatModel)
    return model.model_copy(update={"ca_bundle": model.ca_bundle and Path(source).parent / model.ca_bundle})
