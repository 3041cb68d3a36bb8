"""Real processes, killed and run side by side."""

import subprocess
import sys
import time

import polars as pl
import psutil
import pytest
from sqlalchemy import func, select

from konsilium.errors import InputError
from konsilium.records import processing
from konsilium.records.extracting import ExtractorSettings
from konsilium.records.intake import ingest
from konsilium.records.processing import process, process_patients
from konsilium.records.profiles import read_profile
from konsilium.records.quality import check_quality
from konsilium.records.verification import verify
from konsilium.storage.database import using
from konsilium.storage.record_tables import extractions, records

COUNT = 3000
# Small batches, so that a short run has many moments to be killed at.
SCRIPT = """
import sys
from konsilium.records import intake, processing
intake.BATCH_RECORDS = processing.BATCH_RECORDS = 20
job, db, argument = sys.argv[1:]
if job == "ingest":
    print(intake.ingest(argument, db).accepted)
else:
    print(processing.process(db, workers=int(argument)).processed)
"""


def start(*words):
    return subprocess.Popen([sys.executable, "-c", SCRIPT, *map(str, words)], stdout=subprocess.PIPE, text=True)


def count(database, table):
    try:
        with using(database) as opened, opened.read() as connection:
            return connection.scalar(select(func.count()).select_from(table))
    except InputError:  # not made yet
        return 0


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def features(database):
    with using(database) as opened, opened.read() as connection:
        query = select(records.c.id, extractions.c.features).join_from(records, extractions)
        return sorted(map(tuple, connection.execute(query)))


@pytest.fixture(scope="module")
def notes(tmp_path_factory):
    path = tmp_path_factory.mktemp("notes") / "notes.csv"
    rows = [(n, n % 50, "2024-01-01", "ж", 40, f"Кашель. АД {100 + n % 90}/70.") for n in range(COUNT)]
    pl.DataFrame(rows, ["id", "patient", "date", "sex", "age", "text"], orient="row").write_csv(path)
    return path


@pytest.fixture(scope="module")
def expected(notes, extractor):
    database = notes.with_name("expected.db")
    assert process_patients(database, ingest(notes, database).patients, extractor) == COUNT
    return features(database)


def test_killed_and_run_again_twice_at_once(database, notes, expected):
    for job, argument, table in [("ingest", notes, records), ("process", 1, extractions)]:
        victim = start(job, database, argument)
        wait_until(lambda table=table: count(database, table))
        victim.kill()
        victim.communicate()
        left = COUNT - count(database, table)
        assert left > 0
        pair = [start(job, database, argument) for _ in range(2)]
        assert sum(int(run.communicate()[0]) for run in pair) == left
    assert verify(database).intact and count(database, records) == COUNT
    assert features(database) == expected


def test_workers_end_with_a_killed_parent(db, notes, expected):
    ingest(notes, db)
    parent = start("process", db, 2)
    wait_until(lambda: count(db, extractions))
    workers = psutil.Process(parent.pid).children()
    parent.kill()
    parent.communicate(timeout=60)  # ends only when no worker holds the pipe
    assert len(workers) >= 2
    assert set(features(db)) < set(expected)


def test_a_dask_cluster_that_loses_a_worker(db, notes, expected, monkeypatch):
    from distributed import LocalCluster

    ingest(notes, db)
    monkeypatch.setattr(processing, "BATCH_RECORDS", 100)
    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0", processes=True) as cluster:
        address = cluster.scheduler_address
        command = [sys.executable, "-m", "distributed.cli.dask_worker", address, "--no-nanny", "--no-dashboard"]
        command += ["--nthreads", "1", "--host", "127.0.0.1"]
        workers = [subprocess.Popen(command, stderr=subprocess.DEVNULL) for _ in range(2)]
        try:
            cluster.wait_for_workers(2, timeout=120)
            result = process(db, scheduler=address, progress=lambda done, _: done == 500 and workers[0].kill())
            assert [worker.poll() for worker in workers] == [-9, None]
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()
    assert result.processed == COUNT and features(db) == expected


def test_features_are_rebuilt_only_when_asked(db, table, tmp_path):
    rules = tmp_path / "own.toml"
    rules.write_text('[findings.night_work]\nphrases = ["ночная смена"]\n', "utf-8")
    own = ExtractorSettings(rules=[rules])
    ingest(table("Работает в ночную смену."), db)
    assert process(db).processed == 1
    unasked = process(db, settings=own)
    assert (unasked.processed, unasked.outdated, read_profile("p", db).latest("night_work")) == (0, 1, None)
    rebuilt = process(db, settings=own, redo="outdated")
    assert (rebuilt.processed, rebuilt.outdated) == (1, 0)
    assert read_profile("p", db).latest("night_work").feature.version == rebuilt.extractor


def test_a_record_that_breaks_extraction_does_not_hold_up_the_rest(db, table, extractor, monkeypatch):
    real = extractor.extract_each
    monkeypatch.setattr(extractor, "extract_each", lambda notes: 1 / 0 if "Жар." in dict(notes) else real(notes))
    ingest(table("Жар.", "Кашель."), db)
    assert process_patients(db, ["p"], extractor) == 2
    assert read_profile("p", db).latest("cough") and check_quality(db).checks[""] == {"failed": 1}


def test_an_unreadable_value_is_no_failure_of_extraction(table, db):
    ingest(table({"systolic_bp": "высокое"}), db)
    result = process(db, workers=1)
    assert (result.processed, result.failed) == (1, 0)
