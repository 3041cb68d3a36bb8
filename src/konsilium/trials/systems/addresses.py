"""The `system` of a plan. A plan is stored and printed, so no secret may stand in it."""

import re
import shlex
from collections.abc import Mapping
from typing import Literal
from urllib.parse import parse_qsl, urlsplit

Kind = Literal["http", "python", "command", "algorithm", "file"]

_PREFIXED: tuple[Kind, ...] = ("python", "algorithm", "file")
_SECRET_NAME = re.compile(r"authorization|cookie|token$|secret|passw|(?:api|access|^|[-_])key$|^(?:auth|sig)$", re.I)
_USE_TOKEN_ENV = "a plan is stored and printed, so put the secret in an environment variable and name it in token_env"


def split_system(system: str | tuple[str, ...]) -> tuple[Kind, str]:
    if not isinstance(system, str) and system:
        return "command", shlex.join(system)
    prefix, _, rest = str(system).strip().partition(":")
    if prefix.lower() in ("http", "https"):
        return "http", _checked_url(f"{prefix}:{rest}")
    for kind in _PREFIXED:
        if prefix == kind and rest.strip() and (kind != "python" or ":" in rest):
            return kind, rest.strip()
    raise ValueError(
        'write the system as "https://host/path", "python:model.py:function", ["program", "argument"], '
        '"algorithm:NAME" or "file:answers.xlsx"'
    )


def _checked_url(url: str) -> str:
    parts = urlsplit(url)
    if "@" in parts.netloc or any(_SECRET_NAME.search(name) for name, _ in parse_qsl(parts.query)):
        raise ValueError(f"the address holds a password or a key; {_USE_TOKEN_ENV}")
    if not parts.hostname or parts.port == 0 or re.search(r"[\x00-\x20]", parts.netloc):
        raise ValueError("the address names no valid host")
    return url


def check_headers(headers: Mapping[str, str], token_header: str) -> None:
    for name in (*headers, token_header):
        if not re.fullmatch(r"[A-Za-z0-9_-]+", name) or not re.fullmatch(r"[ -~]*", headers.get(name, "")):
            raise ValueError("a header takes only printable Latin characters")
    if secret := next(filter(_SECRET_NAME.search, headers), None):
        raise ValueError(f"the header {secret} holds a secret; {_USE_TOKEN_ENV}")
