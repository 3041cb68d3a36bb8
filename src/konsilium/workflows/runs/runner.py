"""Runs in the server's background. One that is unfinished and not at work here was interrupted."""

import shutil
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

import orjson
from platformdirs import user_data_path

from konsilium.errors import InputError
from konsilium.extraction.extractor import Extractor
from konsilium.language import Phrase
from konsilium.reports.document import Verdict
from konsilium.storage.database import Database
from konsilium.workflows.faults import log_fault
from konsilium.workflows.runs import store
from konsilium.workflows.runs.freezing import freeze, freeze_report
from konsilium.workflows.runs.jobs import JOBS
from konsilium.workflows.runs.work import Outcome, Pause, Work

AT_ONCE = 2
_CLOSING_SECONDS = 10
_FAULT = Phrase(
    "The run broke off through a fault of the server. Its log has the details for the administrator.",
    "Расчёт прервался из-за ошибки сервера. Подробности для администратора есть в журнале сервера.",
)


@dataclass
class _Active:
    progress: tuple[int, int | None] = (0, None)
    stop: threading.Event = field(default_factory=threading.Event)
    over: threading.Event = field(default_factory=threading.Event)

    def report(self, done: int, total: int | None) -> None:
        self.progress = done, total


class Runner:
    def __init__(self, database: Database, extractor: Callable[[], Extractor]) -> None:
        self._database, self._extractor = database, extractor
        self._active: dict[str, _Active] = {}
        self._turns = threading.Semaphore(AT_ONCE)
        is_file = database.engine.dialect.name == "sqlite"
        self._root = Path(f"{database.name}-runs").resolve() if is_file else user_data_path("konsilium") / "runs"

    def start(self, kind: str, title: str, *, author: str, settings: Mapping[str, object], inputs: store.Files) -> str:
        run = store.add_run(self._database, kind, title, author, settings, inputs)
        self.resume(run)
        return run

    def resume(self, run: str) -> None:
        """Does nothing to a run that is at work or over."""
        fresh = _Active()
        if self._active.setdefault(run, fresh) is fresh:
            threading.Thread(target=self._attend, args=(run, fresh), daemon=True).start()

    def progress(self, run: str) -> tuple[int, int | None] | None:
        """None when it is not at work. Ask before reading the run's state, which is stored first."""
        active = self._active.get(run)
        return active.progress if active else None

    def stop(self, run: str) -> None:
        if active := self._active.get(run):
            active.stop.set()

    def wait(self, run: str, seconds: float | None = None) -> None:
        if active := self._active.get(run):
            active.over.wait(seconds)

    def delete(self, run: str) -> None:
        if run in self._active:
            raise InputError(Phrase("This run is still at work.", "Этот расчёт ещё выполняется."))
        store.delete_run(self._database, run)
        shutil.rmtree(self._root / run, ignore_errors=True)

    def close(self) -> None:
        """Let trials record the calls in progress."""
        running = list(self._active)
        for run in running:
            self.stop(run)
        for run in running:
            self.wait(run, _CLOSING_SECONDS / len(running))

    def _attend(self, run_id: str, active: _Active) -> None:
        try:
            with self._turns:
                run = store.find_run(self._database, run_id)
                if run and run.state == "unfinished" and not active.stop.is_set():
                    self._perform(run, active)
        except Exception as error:
            log_fault(error)
            store.settle_run(self._database, run_id, "unfinished", Verdict(_FAULT, "bad"))
        finally:
            del self._active[run_id]
            active.over.set()

    def _perform(self, run: store.Run, active: _Active) -> None:
        store.settle_run(self._database, run.id, "unfinished", None)
        folder = self._root / run.id
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        for name, content in store.read_files(self._database, run.id, "input").items():
            (folder / name).write_bytes(content)
        work = Work(run.settings, folder, self._database, self._extractor, active.report, active.stop)
        try:
            outcome = JOBS[run.kind](work)
        except InputError as error:
            store.settle_run(self._database, run.id, "failed", Verdict(error.message, "bad"))
        else:
            if isinstance(outcome, Pause):
                kept: dict[store.Part, store.Files] = {"output": outcome.files} if outcome.files else {}
                store.settle_run(self._database, run.id, "unfinished", outcome.reason, kept)
                return
            active.report(0, None)
            self._keep(run, outcome)
        shutil.rmtree(folder)

    def _keep(self, run: store.Run, outcome: Outcome) -> None:
        report, results = freeze_report(outcome.report)
        results["report.json"] = report
        results["result.json"] = orjson.dumps(outcome.result, option=orjson.OPT_SERIALIZE_NUMPY)
        if outcome.headline:
            results["headline.json"] = freeze(outcome.headline)
        files: dict[store.Part, store.Files] = {"result": results, "output": outcome.files}
        store.settle_run(self._database, run.id, "done", outcome.report.verdict, files)
