"""OpenAI-compatible servers: vLLM, Ollama, llama.cpp, DeepSeek, YandexGPT."""

import re
from typing import Any

import openai
from pydantic import JsonValue

from konsilium.llm.completion import NOT_A_COMPLETION, TIMEOUT, connection_failure, status_failure
from konsilium.llm.connection import http_options
from konsilium.llm.messages import CallFailed
from konsilium.llm.settings import ChatModel

_PROTOCOL_HEADERS = {"host", "accept", "accept-encoding", "connection", "content-length", "content-type", "user-agent"}


class CompatibleConnection:
    def __init__(self, model: ChatModel, key: str | None) -> None:
        # Yandex stores requests unless told not to. Every server is told, since a gateway may stand before Yandex.
        self._headers = {"x-data-logging-enabled": "false"}
        if key:
            self._headers["Authorization"] = f"Bearer {key}"
        if folder := re.match(r"gpt://([a-z0-9]+)/", model.name):
            self._headers["OpenAI-Project"] = folder[1]
        http = openai.DefaultHttpxClient(**http_options(model), event_hooks={"request": [self._set_headers]})
        self._sdk = openai.OpenAI(
            base_url=model.url, api_key="unused", timeout=model.timeout, max_retries=0, http_client=http
        )

    def _set_headers(self, request: Any) -> None:
        """The SDK adds keys, account ids and whole headers from OPENAI_* variables, which are meant for OpenAI."""
        for name in set(request.headers) - _PROTOCOL_HEADERS:
            del request.headers[name]
        request.headers.update(self._headers)

    def post(self, request: dict[str, JsonValue]) -> object:
        try:
            return self._sdk.post("/chat/completions", body=request, cast_to=object)
        except openai.APIStatusError as error:
            hints = error.code or error.type, error.param
            raise status_failure(error.status_code, error.response.headers, *hints) from None
        except openai.APITimeoutError:
            raise CallFailed(TIMEOUT) from None
        except openai.APIConnectionError as error:
            raise connection_failure(error.__cause__) from None
        except (ValueError, RecursionError):
            raise CallFailed(NOT_A_COMPLETION) from None

    def close(self) -> None:
        self._sdk.close()
