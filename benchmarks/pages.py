"""The analyst's and the clinician's pages on a real `konsilium serve`."""

import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import httpx
import numpy as np
import polars as pl

from benchmarks.harness import Row, print_rows, scratch, time_call, time_command
from benchmarks.server import _records, _serving
from konsilium.records.intake import ingest
from konsilium.storage.database import using
from konsilium.web.pages.passes import invite
from konsilium.web.roles import Role


def _get(client: httpx.Client, path: str) -> None:
    client.get(path).raise_for_status()


def _evaluation(client: httpx.Client, csrf: str, folder: Path, rows: int) -> Iterator[Row]:
    draw, path, size = np.random.default_rng(0), folder / "scores.csv", f"{rows:,} rows"
    truth = draw.integers(0, 2, rows)
    pl.DataFrame({"y": truth, "s": (draw.normal(size=rows) + 2 * truth).round(4)}).write_csv(path)
    places = {}

    def preview() -> None:
        reply = client.post("/evaluate", data={"csrf": csrf}, files={"files": (path.name, path.read_bytes())})
        places["form"] = reply.raise_for_status().url.path

    def report() -> None:
        reply = client.post(places["form"], data={"csrf": csrf, "truth": "y", "answers": "s", "threshold": "1"})
        places["run"] = reply.url.path
        while "data-poll" in client.get(places["run"]).text:
            time.sleep(0.1)

    yield Row("Upload and preview", "HTTP", size, time_call(preview))
    words = ["metrics", path, "--truth=y", "--score=s", "--threshold=1", "--report", folder / "report.html"]
    yield Row("Accuracy, to the report page", "HTTP", size, time_call(report, 2), "the command", time_command(*words))
    yield Row("A stored report", "HTTP", size, time_call(partial(_get, client, places["run"])))
    yield Row("Its protocol, DOCX", "HTTP", size, time_call(partial(_get, client, places["run"] + "/report.docx")))


def measure() -> Iterator[Row]:
    with scratch() as folder:
        db = Path(folder, "pages.db")
        ingest([_records(10_000), _records(300, "long").with_columns(patient=pl.lit("long"))], db)
        with using(db) as database:
            _, link = invite(database, "benchmark", Role.ADMINISTRATOR)
        with (
            _serving(db) as server,
            httpx.Client(base_url=f"http://127.0.0.1:{server.port}", follow_redirects=True, timeout=300) as client,
        ):
            csrf = client.post(link).text.partition('name="csrf" value="')[2][:64]
            for name, size, path in [
                ("Patient", "10 records", "/patients/profile?patient=p1"),
                ("Patient", "300 records", "/patients/profile?patient=long"),
                ("Quality", "10,300 records", "/quality"),
            ]:
                yield Row(name, "HTTP", size, time_call(partial(_get, client, path)))
            for rows in (1000, 1_000_000):
                yield from _evaluation(client, csrf, Path(folder), rows)


if __name__ == "__main__":
    print_rows(measure())
