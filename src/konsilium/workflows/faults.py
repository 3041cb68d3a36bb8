"""Unexpected errors in the server's log."""

import logging
import traceback

_log = logging.getLogger("konsilium.server")


def log_fault(error: Exception) -> None:
    """An error's message may quote a note; its kind and its place cannot."""
    _log.error("%s at\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__)))
