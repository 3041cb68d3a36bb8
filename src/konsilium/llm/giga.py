"""GigaChat, through its SDK's request functions: its client class would take hosts and keys from the environment."""

import threading
from http import HTTPStatus

import httpx
from gigachat.api.auth import auth_sync
from gigachat.api.chat import chat_sync
from gigachat.exceptions import AuthenticationError, ResponseError
from gigachat.models.chat import Chat
from pydantic import JsonValue

from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.llm.completion import NOT_A_COMPLETION, TIMEOUT, connection_failure, status_failure
from konsilium.llm.connection import http_options
from konsilium.llm.messages import CallFailed
from konsilium.llm.settings import ChatModel

_LOWEST_TEMPERATURE = 1e-6  # GigaChat takes only a temperature above zero


class GigaChatConnection:
    def __init__(self, model: ChatModel, key: str | None) -> None:
        if unknown := model.extra.keys() - Chat.model_fields.keys():
            message = Phrase("GigaChat has no setting {}.", "У GigaChat нет параметра {}.")
            raise InputError(message.format(", ".join(sorted(unknown))))
        self._model, self._key = model, key
        self._http = httpx.Client(base_url=model.url, **http_options(model))
        self._lock = threading.Lock()
        self._token: str | None = None

    def _access_token(self, expired: str | None = None) -> str | None:
        if not (self._model.auth_url and self._key):
            return self._key
        with self._lock:
            if self._token == expired or self._token is None:
                granted = auth_sync(
                    self._http, url=self._model.auth_url, credentials=self._key, scope=self._model.scope
                )
                self._token = granted.access_token
            return self._token

    def post(self, request: dict[str, JsonValue]) -> object:
        if request.get("temperature") == 0:
            request = request | {"temperature": _LOWEST_TEMPERATURE}
        try:
            chat, token = Chat.model_validate(request), self._access_token()
            try:
                return chat_sync(self._http, chat=chat, access_token=token).model_dump()
            except AuthenticationError:  # a token lasts half an hour
                return chat_sync(self._http, chat=chat, access_token=self._access_token(expired=token)).model_dump()
        except ResponseError as error:
            is_bad_key = error.status_code == HTTPStatus.BAD_REQUEST and str(error.url) == self._model.auth_url
            raise status_failure(HTTPStatus.UNAUTHORIZED if is_bad_key else error.status_code, error.headers) from None
        except httpx.TimeoutException:
            raise CallFailed(TIMEOUT) from None
        except httpx.RequestError as error:
            raise connection_failure(error) from None
        except (ValueError, TypeError, RecursionError):
            raise CallFailed(NOT_A_COMPLETION) from None

    def close(self) -> None:
        self._http.close()
