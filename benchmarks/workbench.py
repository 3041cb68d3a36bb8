"""A panel study's pages on a real `konsilium serve`, with 20 doctors at once and no pause between their requests."""

import json
import random
import re
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlencode

import polars as pl

from benchmarks.harness import Row, Timing, print_rows, scratch, time_call
from benchmarks.server import _Server, _serving
from konsilium.panel.results import DoubtfulPair
from konsilium.storage.bulk import insert_rows
from konsilium.storage.database import Database, using
from konsilium.storage.study_tables import study_answers
from konsilium.web.pages.passes import invite
from konsilium.web.pages.studies.inviting import issue_link
from konsilium.web.roles import Role
from konsilium.workflows.studies.answering import open_desk
from konsilium.workflows.studies.cases import add_cases, case_names
from konsilium.workflows.studies.judging import queue_pairs
from konsilium.workflows.studies.members import Duty, Member, add_members
from konsilium.workflows.studies.scoring import report_input, send_pairs
from konsilium.workflows.studies.study import create_study, now

DOCTORS = 20
ROUNDS = 20
_DIALOGUE = "Пациент: Третий день болит горло, вечером было 38,5.\nВрач: Есть ли кашель или насморк?\n" * 15
_DIAGNOSES = ["ОРВИ", "Острый тонзиллит", "Ангина", "Грипп", "Острый фарингит", "Красное горло", "Рыхлое горло"]


class _Visitor:
    def __init__(self, port: int, link: str) -> None:
        self._connection = HTTPConnection("127.0.0.1", port)
        self._headers = {"Content-Type": "application/x-www-form-urlencoded"}
        self.seconds: dict[str, list[float]] = {"GET": [], "POST": []}
        self.request(link, {})
        self.seconds["POST"].clear()

    def request(self, path: str, form: dict[str, object] | None = None) -> str:
        method, started = "GET" if form is None else "POST", time.perf_counter()
        self._connection.request(method, path, form and urlencode(form, doseq=True), self._headers)
        reply = self._connection.getresponse()
        text = reply.read().decode()
        self.seconds[method].append(time.perf_counter() - started)
        if reply.status != (200 if form is None else 303):
            raise RuntimeError(f"{path}: status {reply.status}")
        if cookie := reply.getheader("Set-Cookie"):
            self._headers["Cookie"] = cookie.partition(";")[0]
        return text

    def work(self, path: str, form: dict[str, object] | None) -> None:
        """Open the page, send its form, and again."""
        with closing(self._connection):
            for _ in range(ROUNDS):
                page = self.request(path)
                if form:
                    [action], csrf = re.findall(r'action="(/panel/[^"]+)"', page), re.findall(r'value="(\w{64})"', page)
                    self.request(action, form | {"csrf": csrf[0]})


def _rows(
    server: _Server, name: str, size: str, links: list[str], path: str, form: dict[str, object] | None = None
) -> Iterator[Row]:
    visitors = [_Visitor(server.port, link) for link in links]
    before = server.cpu_seconds()
    with ThreadPoolExecutor(len(visitors)) as pool:
        list(pool.map(lambda visitor: visitor.work(path, form), visitors))
    cpu = (server.cpu_seconds() - before) / (len(visitors) * ROUNDS * (2 if form else 1))
    for method, step in [("GET", "page"), ("POST", "saving")]:
        if taken := sorted(seconds for visitor in visitors for seconds in visitor.seconds[method]):
            note = f"95th percentile; median {taken[len(taken) // 2] * 1000:.0f} ms"
            yield Row(f"{name}: {step}", "HTTP", size, Timing(taken[int(0.95 * len(taken))], cpu), note=note)


def _answer_half(database: Database, doctor: Member, case_ids: list[str], draw: random.Random) -> None:
    rows = [
        (doctor.id, case_id, json.dumps(draw.sample(_DIAGNOSES, 3)), False, str(now()))
        for case_id in draw.sample(case_ids, len(case_ids) // 2)
    ]
    with database.write() as connection:
        insert_rows(connection, study_answers, rows)


def _measure(db: Path, database: Database, count: int) -> Iterator[Row]:
    study, size, draw = create_study(database, "Benchmark"), f"{count:,} cases", random.Random(0)
    table = pl.DataFrame({"case": range(count), "text": _DIALOGUE})
    yield Row("Add cases", "library", size, time_call(lambda: add_cases(database, study, table), 1))
    doctors, judges = (
        add_members(database, study, [f"{duty} {number}" for number in range(DOCTORS)], duty)
        for duty in (Duty.PANEL, Duty.JUDGE)
    )
    with database.read() as connection:
        case_ids = list(case_names(connection, study).values())
    for doctor in doctors:
        _answer_half(database, doctor, case_ids, draw)
    size += f", half answered by {DOCTORS} doctors"
    yield Row("Next case", "library", size, time_call(lambda: open_desk(database, doctors[0])))
    yield Row("Export for the report", "library", size, time_call(lambda: report_input(database, study), 1))
    yield Row("Send pairs", "library", size, time_call(lambda: send_pairs(database, study), 1))
    queue_pairs(database, study, [DoubtfulPair(f"a {n}", f"b {n}", 0.5, 1, 0, None) for n in range(count)])
    links = [issue_link(database, member) for member in (*doctors, *judges)]
    analyst = invite(database, "Analyst", Role.ANALYST)[1]
    with _serving(db) as server:
        yield from _rows(server, "Case", size + " at once", links[:DOCTORS], "/panel", {"diagnosis": _DIAGNOSES[:3]})
        pairs = f"{count:,} pairs, {DOCTORS} judges at once"
        yield from _rows(server, "Pair", pairs, links[DOCTORS:], "/panel/pairs", {"vote": "same"})
        yield from _rows(server, "Study's progress", size, [analyst], f"/studies/{study.id}")


def measure(sizes: tuple[int, ...] = (360, 3_600)) -> Iterator[Row]:
    for count in sizes:
        with scratch() as folder, using(db := Path(folder, "k.db"), create=True) as database:
            yield from _measure(db, database, count)


if __name__ == "__main__":
    print_rows(measure())
