"""How both SDKs reach the named server and no other."""

import ssl
from typing import Any, Protocol

from pydantic import JsonValue

from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.llm.settings import ChatModel


class Connection(Protocol):
    def post(self, request: dict[str, JsonValue]) -> object:
        """One attempt: the body of the reply, or `CallFailed`."""

    def close(self) -> None: ...


def http_options(model: ChatModel) -> dict[str, Any]:
    """No redirects, and no proxy or password from the environment."""
    try:
        verify = ssl.create_default_context(cafile=model.ca_bundle) if model.ca_bundle else True
    except OSError as error:
        message = Phrase("{}: not a file of PEM certificates.", "{}: это не файл сертификатов PEM.")
        raise InputError(message.format(model.ca_bundle)) from error
    return {
        "verify": verify,
        "proxy": model.proxy,
        "timeout": model.timeout,
        "trust_env": False,
        "follow_redirects": False,
    }
