"""A trial's folder: the plan as it was fixed, and a journal that gets each outcome as it comes."""

import hashlib
import os
import secrets
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, BinaryIO

import orjson
from filelock import FileLock, Timeout

from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.provenance import product_version
from konsilium.trials.outcomes import UNSEEN, Outcome

FORMAT = 1
MANIFEST, JOURNAL, FOR_VENDOR = "trial.json", "journal.jsonl", "for-vendor"
RESULT, RESULTS, REPORT, PROTOCOL = "result.json", "results", "report.html", "protocol.docx"
_SYNC_SECONDS = 1.0

_DAMAGED = Phrase(
    "{}: the file is damaged. Restore it, or start the trial in a new folder.",
    "{}: файл повреждён. Восстановите его или начните испытание в новой папке.",
)


class TrialFolder:
    def __init__(self, path: Path, journal: BinaryIO) -> None:
        self.path, self._journal, self._synced = path, journal, time.monotonic()
        self.outcomes: dict[str, dict[str, Outcome]] = defaultdict(dict)
        """The standing outcome of each case, by algorithm."""
        self.repeated: dict[str, set[str]] = defaultdict(set)
        """The cases that failed and were asked again on request."""
        self.recorded = 0
        """How many outcomes this run has added."""
        self.sha256 = self.salt = self.fixed_at = ""

    def fix(self, terms: Mapping[str, object]) -> None:
        """Store the terms before the first call or, on resuming, make sure that they are the same."""
        self.sha256 = hashlib.sha256(orjson.dumps(terms, option=orjson.OPT_SORT_KEYS)).hexdigest()
        manifest = self._read_manifest()
        self._read_journal()
        if manifest and manifest["sha256"] != self.sha256:
            if self._has_begun():
                message = Phrase(
                    "{}: this trial was fixed on {}, and these have changed since: {}. "
                    "Undo the change, or give a new folder for a new trial.",
                    "{}: план испытания зафиксирован {}, а с тех пор изменилось: {}. "
                    "Отмените изменение или укажите новую папку для нового испытания.",
                )
                changed = ", ".join(_differences(manifest["terms"], dict(terms)))
                raise InputError(message.format(self.path, manifest["fixed_at"], changed))
            self._journal.truncate(0)
            self.outcomes.clear()
            manifest = None
        if manifest is None:
            manifest = {"format": FORMAT, "konsilium": product_version(), "fixed_at": now(), "sha256": self.sha256}
            manifest |= {"salt": secrets.token_hex(16), "terms": terms}
            write_json(self.path / MANIFEST, manifest)
        self.salt, self.fixed_at = manifest["salt"], manifest["fixed_at"]

    def record(self, algorithm: str, case: str, outcome: Outcome, reply: object) -> None:
        outcome = outcome._replace(time=now())
        entry = {"algorithm": algorithm, "case": case, **outcome._asdict(), "reply": reply}
        try:
            line = orjson.dumps({name: value for name, value in entry.items() if value is not None})
        except orjson.JSONEncodeError:  # a reply nested deeper than can be written
            line = orjson.dumps(entry | {"reply": None})
        self._journal.write(line + b"\n")
        self._journal.flush()
        self._keep(algorithm, case, outcome)
        self.recorded += 1

    def sync(self) -> None:
        """A written line outlives a killed process; this makes it outlive a power cut."""
        if time.monotonic() - self._synced > _SYNC_SECONDS:
            os.fsync(self._journal.fileno())
            self._synced = time.monotonic()

    def _keep(self, algorithm: str, case: str, outcome: Outcome) -> None:
        if earlier := self.outcomes[algorithm].get(case):
            outcome = outcome._replace(attempts=earlier.attempts + outcome.attempts)
            if earlier.fault not in UNSEEN:
                self.repeated[algorithm].add(case)
        self.outcomes[algorithm][case] = outcome

    def _has_begun(self) -> bool:
        """Until a system has seen a case, a wrong address may still be corrected."""
        seen = (outcome.fault not in UNSEEN for cases in self.outcomes.values() for outcome in cases.values())
        return any(seen) or (self.path / FOR_VENDOR).exists()

    def _read_manifest(self) -> dict[str, Any] | None:
        path = self.path / MANIFEST
        if not path.exists():
            if (self.path / JOURNAL).stat().st_size:
                raise InputError(_DAMAGED.format(path))
            return None
        try:
            manifest: dict[str, Any] = orjson.loads(path.read_bytes())
            is_newer = manifest["format"] > FORMAT
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(_DAMAGED.format(path)) from error
        if is_newer:
            message = Phrase(
                "{}: made by a newer Konsilium (format {}). Upgrade to open it.",
                "{}: папка создана более новой версией Konsilium (формат {}). Обновите программу.",
            )
            raise InputError(message.format(self.path, manifest["format"]))
        if not manifest.keys() >= {"sha256", "salt", "fixed_at", "terms"}:
            raise InputError(_DAMAGED.format(path))
        return manifest

    def _read_journal(self) -> None:
        self._journal.seek(0)
        whole = 0
        for number, line in enumerate(self._journal, 1):
            if not line.endswith(b"\n"):
                self._journal.truncate(whole)  # the process was killed in mid-line
                break
            try:
                entry = orjson.loads(line)
                entry.pop("reply", None)
                self._keep(entry.pop("algorithm"), entry.pop("case"), Outcome(**entry))
            except (ValueError, KeyError, TypeError, AttributeError) as error:
                raise InputError(_DAMAGED.format(f"{self.path / JOURNAL}:{number}")) from error
            whole += len(line)
        self._journal.seek(0, os.SEEK_END)


@contextmanager
def open_folder(path: Path) -> Iterator[TrialFolder]:
    """Hold the folder for one run: two runs at once would ask every case twice."""
    ours = (RESULT, REPORT, PROTOCOL, RESULTS, FOR_VENDOR)
    if not (path / MANIFEST).exists() and (taken := [name for name in ours if (path / name).exists()]):
        message = Phrase(
            "{}: this is not a trial's folder, and its {} would be overwritten. Give a new folder.",
            "{}: это не папка испытания, а {} в ней будет перезаписан. Укажите новую папку.",
        )
        raise InputError(message.format(path, taken[0]))
    path.mkdir(parents=True, exist_ok=True)
    try:
        held = FileLock(path / ".lock").acquire(blocking=False)
    except Timeout as error:
        message = Phrase("{}: this trial is running already.", "{}: это испытание уже выполняется.")
        raise InputError(message.format(path)) from error
    with held, (path / JOURNAL).open("a+b") as journal:
        yield TrialFolder(path, journal)
        os.fsync(journal.fileno())


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def write_json(path: Path, content: object) -> None:
    """A kill leaves the old file or the new one, never half of it."""
    partial = path.with_suffix(".partial")
    with partial.open("wb") as file:
        file.write(orjson.dumps(content, option=orjson.OPT_INDENT_2 | orjson.OPT_SERIALIZE_NUMPY))
        file.flush()
        os.fsync(file.fileno())
    partial.replace(path)


def _differences(old: object, new: object, place: str = "") -> Iterator[str]:
    if isinstance(old, list) and isinstance(new, list):
        old, new = dict(enumerate(old, 1)), dict(enumerate(new, 1))
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from _differences(old.get(key), new.get(key), f"{place}.{key}")
    elif old != new:
        yield place.removeprefix(".").removeprefix("plan.")
