"""Which failures are worth another attempt, and when."""

import random
import time
from email.utils import mktime_tz, parsedate_tz

from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.llm.completion import BAD_CERTIFICATE
from konsilium.llm.messages import CallFailed
from konsilium.llm.settings import ChatModel

FIRST_PAUSE = 0.5
LONGEST_PAUSE = 120

_CHECK_KEY = Phrase("Check the key, and key_env or --key-env.", "Проверьте ключ и key_env или --key-env.")
_REMEDIES = {
    401: _CHECK_KEY,
    402: Phrase("The account has run out of funds.", "На счёте закончились средства."),
    403: _CHECK_KEY,
    404: Phrase(
        "Check the model's name and the address, which usually ends in /v1.",
        "Проверьте имя модели и адрес: обычно он оканчивается на /v1.",
    ),
} | dict.fromkeys(
    range(300, 400),
    Phrase("Redirects are not followed: give the final address.", "Переадресация запрещена: укажите конечный адрес."),
)


def refuse_wrong_setup(model: ChatModel, failure: CallFailed) -> None:
    """Stop on a failure that every other call would meet too."""
    if failure.status in _REMEDIES:
        raise InputError(
            Phrase("{}: {}. {}", "{}: {}. {}").format(model.url, failure.reason, _REMEDIES[failure.status])
        )


def pause_after(failure: CallFailed, attempt: int) -> float | None:
    """Seconds until the next attempt, or None when there should be none."""
    lasting = failure.status is not None and failure.status < 500 and failure.status not in (408, 409, 429)
    if lasting or failure.reason == BAD_CERTIFICATE:
        return None
    asked = _seconds(failure.retry_after or "")
    if asked is None:
        return min(FIRST_PAUSE * 2.0**attempt, LONGEST_PAUSE) * random.uniform(0.75, 1)
    return max(asked, 0) if asked <= LONGEST_PAUSE else None


def _seconds(retry_after: str) -> float | None:
    try:
        return float(retry_after)
    except ValueError:
        date = parsedate_tz(retry_after)
        return mktime_tz(date) - time.time() if date else None
