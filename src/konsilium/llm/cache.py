"""Replies kept on disk, so that a stopped run resumes and nothing is paid for twice."""

import hashlib
import json
import sqlite3
import threading
from dataclasses import asdict
from pathlib import Path

from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.llm.messages import Chat, Reply
from konsilium.llm.settings import ChatModel

FORMAT = 1


def request_key(model: ChatModel, chat: Chat, repeat: int) -> str:
    """A hash of everything that can change the reply."""
    request = [model.api, model.url, model.sampling(), chat, repeat]
    return hashlib.sha256(json.dumps(request, sort_keys=True).encode()).hexdigest()


class ReplyCache:
    """An SQLite file of replies. It holds no requests, but a reply may quote one, so only its owner can read it."""

    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)
        self._lock = threading.Lock()
        self._file = sqlite3.connect(path, timeout=60, isolation_level=None, check_same_thread=False)
        try:
            version = self._file.execute("PRAGMA user_version").fetchone()[0]
            tables = {name for (name,) in self._file.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
        except sqlite3.DatabaseError:
            version, tables = None, set()
        if version not in range(FORMAT + 1) or tables - {"replies"}:
            self._file.close()
            message = Phrase(
                "{}: not a cache of replies that this release can read. Name another file.",
                "{}: это не кеш ответов, который может прочесть эта версия. Укажите другой файл.",
            )
            raise InputError(message.format(path))
        self._file.executescript(
            f"""PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA user_version = {FORMAT};
            CREATE TABLE IF NOT EXISTS replies (key TEXT PRIMARY KEY, reply TEXT NOT NULL)"""
        )

    def get(self, key: str) -> Reply | None:
        with self._lock:
            row = self._file.execute("SELECT reply FROM replies WHERE key = ?", (key,)).fetchone()
        return Reply(**json.loads(row[0]) | {"cached": True}) if row else None

    def put(self, key: str, reply: Reply) -> None:
        with self._lock:
            self._file.execute("INSERT OR REPLACE INTO replies VALUES (?, ?)", (key, json.dumps(asdict(reply))))

    def close(self) -> None:
        with self._lock:
            self._file.close()
