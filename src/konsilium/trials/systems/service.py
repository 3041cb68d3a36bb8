"""An HTTP service. `http.client` knows no proxies and follows no redirects, so cases reach only the host named."""

import contextlib
import http.client
import os
import selectors
import socket
import ssl
import time
from datetime import UTC
from email.utils import parsedate_to_datetime
from pathlib import Path
from urllib.parse import quote, urlsplit

import orjson

from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.trials.outcomes import CallFailed
from konsilium.trials.plan import System
from konsilium.trials.shapes import pick
from konsilium.trials.systems.line import EXCERPT, MAX_REPLY_BYTES, Line, parse_reply

_NOT_LET_IN = (401, 403, 404, 405, 407)
_MAY_REFUSE = (400, 422)
_QUICK_ACK = getattr(socket, "TCP_QUICKACK", None)


class Service:
    """What the connections to one service share."""

    def __init__(self, system: System, base: Path) -> None:
        self.url, self.timeout = urlsplit(system.target), system.timeout
        self.path = quote(f"{self.url.path or '/'}?{self.url.query}".removesuffix("?"), safe="%/?=&:@+,;!$'()*")
        self.error_path = system.reply.get("error", "error")
        self.headers = {"Content-Type": "application/json", "Accept": "application/json", "User-Agent": "konsilium"}
        self.headers |= {name.title(): value for name, value in system.headers.items()}
        self.token = _read_token(system.token_env) if system.token_env else ""
        if self.token:
            is_bare = system.token_header.lower() == "authorization" and " " not in self.token
            self.headers[system.token_header] = f"Bearer {self.token}" if is_bare else self.token
        self.tls = None
        if self.url.scheme == "https":
            self.tls = ssl.create_default_context(cafile=base / system.ca_file if system.ca_file else None)

    def hide(self, text: str) -> str:
        """Some services repeat the request's headers in their errors."""
        secret = self.token.rpartition(" ")[2]
        return text.replace(secret, "[token]").replace(secret.replace("/", r"\/"), "[token]") if secret else text

    def hidden(self, value: object) -> object:
        if isinstance(value, dict):
            return {self.hide(key): self.hidden(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self.hidden(item) for item in value]
        return self.hide(value) if isinstance(value, str) else value


class ServiceLine(Line):
    def __init__(self, service: Service) -> None:
        self._service, url, timeout = service, service.url, service.timeout
        self._socket: socket.socket | None = None
        self._connection = (
            http.client.HTTPSConnection(url.netloc, timeout=timeout, context=service.tls)
            if service.tls
            else http.client.HTTPConnection(url.netloc, timeout=timeout)
        )

    def prepare(self) -> None:
        if self._connection.sock and _has_input(self._connection.sock):
            self.close()  # the service closed an idle connection, which is no failure of the next case
        if self._connection.sock is None:
            try:
                self._connection.connect()
            except (OSError, UnicodeError) as error:
                self.close()
                raise CallFailed("unreachable", str(error), retry=not isinstance(error, ssl.SSLError)) from error
            self._socket = self._connection.sock

    def ask(self, request: object, key: str) -> object:
        service, connection = self._service, self._connection
        try:
            connection.request("POST", service.path, orjson.dumps(request), service.headers | {"Idempotency-Key": key})
            if _QUICK_ACK:
                # A server that writes its headers and body apart would wait 40 ms for our acknowledgement.
                connection.sock.setsockopt(socket.IPPROTO_TCP, _QUICK_ACK, 1)
            with connection.getresponse() as response:
                body = response.read(MAX_REPLY_BYTES + 1)
                if len(body) > MAX_REPLY_BYTES:
                    self.close()
                elif response.length:
                    raise http.client.IncompleteRead(b"")
        except (OSError, http.client.HTTPException) as error:
            self.close()
            raise CallFailed("timeout" if isinstance(error, TimeoutError) else "error", type(error).__name__) from error
        return self._reply(response, body)

    def _reply(self, response: http.client.HTTPResponse, body: bytes) -> object:
        service, status = self._service, response.status
        if 200 <= status < 300:
            return service.hidden(parse_reply(body, service.hide))
        if status in _MAY_REFUSE:
            with contextlib.suppress(CallFailed):
                if pick(reply := parse_reply(body), service.error_path):
                    return service.hidden(reply)
        if 300 <= status < 400:
            raise CallFailed("unreachable", f"HTTP {status}: redirects are not followed", retry=False)
        if status in _NOT_LET_IN:
            raise CallFailed("unreachable", f"HTTP {status} {http.HTTPStatus(status).phrase}", retry=False)
        wait = retry_after(response.getheader("Retry-After", ""))
        if status == 429 or (status == 503 and wait is not None):
            raise CallFailed("throttled", f"HTTP {status}", wait=wait)
        detail = f"HTTP {status} {service.hide(body.decode(errors='replace'))[:EXCERPT]}"
        raise CallFailed("error", detail.strip(), retry=status >= 500 or status == 408, wait=wait)

    def abort(self) -> None:
        if self._socket:
            with contextlib.suppress(OSError):
                socket.socket.shutdown(self._socket, socket.SHUT_RDWR)  # beneath TLS, whose state the caller holds

    def close(self) -> None:
        self._connection.close()


def retry_after(header: str) -> float | None:
    """The seconds to wait, given as a number or as a date (RFC 9110, 10.2.3)."""
    with contextlib.suppress(ValueError):
        return max(0.0, float(header))
    with contextlib.suppress(ValueError, OverflowError):
        moment = parsedate_to_datetime(header)
        return max(0.0, moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() - time.time())
    return None


def _has_input(connection: socket.socket) -> bool:
    with getattr(selectors, "PollSelector", selectors.SelectSelector)() as selector:
        selector.register(connection, selectors.EVENT_READ)
        return bool(selector.select(0))


def _read_token(variable: str) -> str:
    token = os.environ.get(variable, "").strip()
    if not (token and token.isascii() and token.isprintable()):
        message = Phrase(
            "Set the environment variable {} to the service's token: one line of Latin characters.",
            "Запишите токен сервиса в переменную окружения {}: одна строка латиницей.",
        )
        raise InputError(message.format(variable))
    return token
