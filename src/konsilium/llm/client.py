"""The one chat client."""

import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace
from pathlib import Path
from typing import Self

from pydantic import JsonValue

from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.llm.cache import ReplyCache, request_key
from konsilium.llm.completion import read_completion
from konsilium.llm.connection import Connection
from konsilium.llm.messages import CallFailed, Chat, Outcome, Reply
from konsilium.llm.retrying import pause_after, refuse_wrong_setup
from konsilium.llm.settings import ChatModel
from konsilium.progress import Progress, no_progress

FAILURES_IN_A_ROW = 20
"""After so many the server is taken to be down, and the rest is left for the next run."""
_OWN_FAULTS = (400, 413, 422)  # of one request, such as a text longer than the model's context
_NOT_ASKED = Phrase("not asked: the server kept failing", "запрос не отправлен: сервер перестал отвечать")


class ChatClient:
    """Safe to share between threads. With `fresh`, cached replies are replaced instead of read."""

    def __init__(self, model: ChatModel, cache: str | Path | None = None, *, fresh: bool = False) -> None:
        self.model = model
        self._key = model.key()
        self._cache = ReplyCache(Path(cache)) if cache else None
        self._fresh = fresh
        self._connection: Connection | None = None
        self._lock = threading.Lock()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        for part in (self._connection, self._cache):
            if part:
                part.close()

    def complete(self, chat: Chat) -> Reply:
        """Raises `CallFailed`, or `InputError` for a wrong key, address or model."""
        key = request_key(self.model, chat, 0)
        return self._kept(key) or self._call(key, chat, threading.Event())

    def complete_all(
        self, chats: Sequence[Chat], progress: Progress = no_progress, repeats: Sequence[int] | None = None
    ) -> list[Outcome]:
        """An outcome for each chat, in order. Equal chats are sent once, unless their numbers in `repeats` differ."""
        keys = [request_key(self.model, *request) for request in zip(chats, repeats or [0] * len(chats), strict=True)]
        distinct = dict(zip(keys, chats, strict=True))
        known: dict[str, Outcome] = {key: reply for key in distinct if (reply := self._kept(key))}
        known |= self._call_all({key: chat for key, chat in distinct.items() if key not in known}, progress)
        outcomes = []
        for key in keys:
            outcomes.append(outcome := known[key])
            if isinstance(outcome, Reply) and not outcome.cached:
                known[key] = replace(outcome, cached=True)  # its tokens count once
        if (
            outcomes
            and isinstance(first := outcomes[0], CallFailed)
            and not any(isinstance(o, Reply) for o in outcomes)
        ):
            message = Phrase(
                "{}: no call succeeded ({}). Check that the server runs, and the model's settings.",
                "{}: ни один запрос не выполнен ({}). Проверьте, запущен ли сервер, и настройки модели.",
            )
            raise InputError(message.format(self.model.url, first.reason))
        return outcomes

    def _kept(self, key: str) -> Reply | None:
        return self._cache.get(key) if self._cache and not self._fresh else None

    def _call_all(self, chats: dict[str, Chat], progress: Progress) -> dict[str, Outcome]:
        outcomes: dict[str, Outcome] = {}
        stop, failures = threading.Event(), 0
        with ThreadPoolExecutor(self.model.concurrency) as pool:
            try:
                calls = {pool.submit(self._call, key, chat, stop): key for key, chat in chats.items()}
                for call in as_completed(calls):
                    try:
                        outcomes[calls[call]], failures = call.result(), 0
                    except CallFailed as failure:
                        outcomes[calls[call]] = failure
                        failures += failure.status not in _OWN_FAULTS
                    if failures >= FAILURES_IN_A_ROW:
                        stop.set()
                    progress(len(outcomes), len(chats))
            finally:
                stop.set()  # calls under way finish and are kept; no more begin
        return outcomes

    def _call(self, key: str, chat: Chat, stop: threading.Event) -> Reply:
        messages: JsonValue = [{"role": role, "content": content} for role, content in chat]
        last, pause = CallFailed(_NOT_ASKED), 0.0
        for attempt in range(self.model.retries + 1):
            if stop.wait(pause):
                break
            try:
                reply = read_completion(self._connect().post(self.model.sampling() | {"messages": messages}))
            except CallFailed as failure:
                refuse_wrong_setup(self.model, last := failure)
                if (seconds := pause_after(failure, attempt)) is None:
                    break
                pause = seconds
            else:
                if self._cache:
                    self._cache.put(key, reply)
                return reply
        raise last

    def _connect(self) -> Connection:
        """An SDK takes most of a second to import, which a run from the cache is spared."""
        with self._lock:
            if self._connection is not None:
                return self._connection
            if self.model.api == "gigachat":
                from konsilium.llm.giga import GigaChatConnection

                self._connection = GigaChatConnection(self.model, self._key)
            else:
                from konsilium.llm.compatible import CompatibleConnection

                self._connection = CompatibleConnection(self.model, self._key)
            return self._connection
