"""Running the application."""

import gc
import ipaddress
import logging
import socket
import ssl
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import uvicorn

from konsilium.algorithms.registry import list_algorithms
from konsilium.errors import InputError
from konsilium.extraction.extractor import Extractor
from konsilium.language import Phrase
from konsilium.llm.settings import ChatModel
from konsilium.storage.database import DatabaseSource, using
from konsilium.web.app import create_app
from konsilium.web.guard import access_log
from konsilium.web.limits import Limits
from konsilium.web.pages.passes import administrator_link
from konsilium.web.pages.templating import compile_doctors_pages

_SHUTDOWN_SECONDS = 10
_UNENCRYPTED = Phrase(
    "Tokens and records will cross the network unencrypted. Give --tls-certificate, or stand behind an HTTPS proxy.",
    "Токены и записи пойдут по сети без шифрования. Укажите --tls-certificate или поставьте HTTPS-прокси.",
)
_FIRST_LINK = Phrase(
    "The administrator's link to the workbench; it works once, within a day: {}",
    "Ссылка администратора для входа; действует один раз в течение суток: {}",
)


@dataclass(frozen=True)
class Address:
    host: str = "127.0.0.1"
    port: int = 8000
    certificate: Path | None = None
    key: Path | None = None


def serve(
    db: DatabaseSource,
    address: Address,
    *,
    extractor: Extractor,
    limits: Limits,
    dialogue_model: ChatModel | None = None,
    log: Path | None = None,
    announce: Callable[[str], None] = print,
) -> None:
    """Serve until interrupted. `log` is a file for the access log, which otherwise goes to standard error."""
    if log:
        log.touch(mode=0o600)
    access_log.addHandler(logging.FileHandler(log, encoding="utf-8") if log else logging.StreamHandler())
    access_log.setLevel(logging.INFO)
    with _listen(address) as listener, using(db, create=True) as database:
        config = uvicorn.Config(
            create_app(database, extractor, limits, dialogue_model),
            log_level="warning",
            access_log=False,  # uvicorn's own would print paths and queries
            server_header=False,
            http="h11",  # unlike httptools, it limits the size of headers
            ws="none",
            timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
            ssl_certfile=address.certificate,
            ssl_keyfile=address.key,
        )
        _load(config, address)
        # A broken plug-in stops the start, and the first request does not wait for dictionaries.
        list_algorithms(database)
        extractor.extract("Жалобы на кашель. Диагноз: острый бронхит.")
        compile_doctors_pages()
        gc.freeze()

        host, port = listener.getsockname()[:2]
        url = f"{'https' if config.ssl else 'http'}://{f'[{host}]' if ':' in host else host}:{port}"
        if not (config.ssl or ipaddress.ip_address(host).is_loopback):
            announce(_UNENCRYPTED)
        started = Phrase("Serving at {0}. The API is described at {0}/docs", "Сервер: {0}. Описание API: {0}/docs")
        announce(started.format(url))
        if link := administrator_link(database, only_first=True):
            announce(_FIRST_LINK.format(url + link))
        uvicorn.Server(config).run([listener])


def _listen(address: Address) -> socket.socket:
    family = socket.AF_INET6 if ":" in address.host else socket.AF_INET
    try:
        listener = socket.create_server((address.host or Address.host, address.port), family=family)
    except OSError as error:
        message = Phrase(
            "Cannot listen on {}:{}: {}. Choose another --port or --host.",
            "Не удаётся занять {}:{}: {}. Укажите другой --port или --host.",
        )
        raise InputError(message.format(address.host, address.port, str(error.strerror).partition(" (")[0])) from None
    # Without it, each reply on a kept connection waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _load(config: uvicorn.Config, address: Address) -> None:
    unusable = Phrase(
        "HTTPS needs a certificate and its key, as PEM files.", "Для HTTPS нужны сертификат и его ключ в формате PEM."
    )
    if address.key and not address.certificate:
        raise InputError(unusable)
    try:
        config.load()
    except (ssl.SSLError, FileNotFoundError):
        raise InputError(unusable) from None
