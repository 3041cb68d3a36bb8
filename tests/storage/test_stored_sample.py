"""A database that an earlier release wrote opens whole. Nothing here depends on today's extractor or vocabulary."""

import io
import sqlite3
from contextlib import closing
from datetime import date
from pathlib import Path

import docx
import polars as pl
import pytest
from sqlalchemy import MetaData, create_engine, make_url, select

from konsilium.algorithms.registry import load_algorithm
from konsilium.records.intake import ingest
from konsilium.records.processing import process
from konsilium.records.profiles import read_profile
from konsilium.records.quality import check_quality
from konsilium.records.verification import verify
from konsilium.storage.schema import migrate
from konsilium.workflows.advice import advise, prepare_advice
from tests.browsers import signed_in
from tests.servers import running
from tests.web.pages.forms import finish

_DRIVER = "postgresql+psycopg"
REVISION = "0005"
SEAL = "14:8ec3499247bfcfba9b444f6231e6ad019c49f09f288e358bf244861f2759dd7e"
ADMINISTRATOR = "/enter/1a7XLPgwcmA4DuNoISahc5yZbyKU-EoAmiIEivtMmNQ"
DOCTOR = "/enter/K5y1atN7B5hQ3_O5rIR06d8S52OTg36ZFKvsEGv9CCQ"
TOKEN, REVOKED = "kon_kxoms6SOPvk3SdaYH7OpC1qDATuQzxrntgm_g2j8C6o", "kon_jjDcbwnJj55G9WAEPpDhOT26ebDz6YsZQi6ZL9z4CyI"
RUN, STUDY = "/runs/0657a5192c158918", "/studies/b4810b158d25cea5"


@pytest.fixture
def sample(database, tmp_path, monkeypatch):
    """The sample at its own revision, so that opening it runs every later migration on real rows."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    file = tmp_path / "sample.db"
    with closing(sqlite3.connect(file)) as connection:
        connection.executescript((Path(__file__).with_name("data") / f"schema-{REVISION}.sql").read_text("utf-8"))
    if "://" not in database:
        return file
    engines = [create_engine(url) for url in (f"sqlite:///{file}", make_url(database).set(drivername=_DRIVER))]
    with engines[0].connect() as source, engines[1].begin() as target:
        migrate(target, REVISION)
        (tables := MetaData()).reflect(source)
        target.execute(tables.tables["ledger"].delete())
        for table in tables.sorted_tables:
            if table.name != "alembic_version":
                rows = source.execute(select(table)).mappings().all()
                assert rows, f"the sample's {table.name} is empty"
                target.execute(table.insert(), rows)
    for engine in engines:
        engine.dispose()
    return database


def values(profile, feature):
    return [fact.feature.value for fact in profile.history(feature)]


def test_records_features_and_advice_are_as_they_were_stored(sample):
    assert verify(sample, SEAL).intact
    first, second = read_profile("p1", sample), read_profile("p2", sample)
    assert [(record.id, record.version) for record in first.records] == [("n1", 1), ("n2", 2), ("n3", 1), ("d2", 2)]
    assert (values(first, "systolic_bp"), values(first, "weight")) == ([165, 145], [94, 92])
    assert first.latest("systolic_bp").sentence == "АД 145/85, пульс 72."
    assert second.latest("systolic_bp").record.id == "Observation/o1"
    total = check_quality(sample).total
    assert [total[name] for name in ("records", "corrected", "rejected", "pending", "contradiction")] == [
        12,
        2,
        1,
        0,
        2,
    ]

    prepared = advise("p1", sample, prepared=True, algorithms=["kdigo-gfr", "example-model"])
    kidneys, model = prepared.items
    assert (prepared.on, kidneys.advice.category) == (date(2024, 10, 1), "G2")
    assert (model.trial.ppv.value, model.trial.npv.value) == (6 / 8, 9 / 12)
    row = {"age": 70, "sex": "male", "bmi": 35, "hypertension": False}  # −7.5 + 5.6 + 0.5 + 1.4 = 0
    assert load_algorithm("example-model", sample).run(row).score == pytest.approx(0.5)
    assert advise("p1", sample, algorithms=["example-model"]).items[0].trial == model.trial


def test_it_takes_more_records_and_knows_its_own(sample):
    note = "Болезнь Крона, ремиссия. Гемоглобин 134 г/л."
    old = {"id": "n7", "patient": "p3", "date": "2024-06-03", "sex": "м", "birth_date": "1990-07-09", "text": note}
    result = ingest(pl.DataFrame([old, old | {"id": "n9"}]), sample, supplier="Стационар")
    assert (result.duplicates, result.accepted) == (1, 1)
    assert process(sample, redo="all", workers=1).processed == 15
    assert prepare_advice(sample) == 3
    assert verify(sample, SEAL).intact


def test_tokens_links_the_run_and_the_study_open(sample):
    with running(sample) as server:
        for token, status in [(TOKEN, 200), (REVOKED, 401)]:
            reply = server.client().get("/api/patients/p2/fhir", headers={"Authorization": f"Bearer {token}"})
            assert reply.status_code == status
        client = signed_in(server, link=ADMINISTRATOR)
        for path, words in {
            "/patients/profile?patient=p1&on=2024-10-01": "0.750",
            "/quality": "Стационар",
            "/people/tokens": "Ward 3",
            "/people/systems": "plaque",
            "/runs": RUN,
            RUN: "Internal testing passed",
            f"{RUN}/protocol": 'value="7"',
            f"{RUN}/files/input/cases.csv": "0,70,male",
            STUDY: "secret-model",
            f"{STUDY}/people": "Judge 3",
            f"{STUDY}/cases": "Стреляет в ухе.",
        }.items():
            assert words in client.get(path).text, path
        counts = client.get(f"{RUN}/result.json").json()["algorithms"][0]["confusion"]
        assert counts == {"tp": 6, "fp": 2, "fn": 3, "tn": 9}
        assert len(docx.Document(io.BytesIO(client.get(f"{RUN}/report.docx").content)).inline_shapes) == 3

        cases, answers, votes = (
            pl.read_csv(client.get(f"{STUDY}/export/{name}.csv").content) for name in ("cases", "answers", "judgements")
        )
        assert (len(cases), answers.n_unique(["case", "rater"]), len(votes)) == (7, 24, 3)
        report = finish(server, client.post(f"{STUDY}/report"))
        assert "secret-model" in client.get(f"{report}/result.json").text
        assert "Стреляет в ухе." in signed_in(server, link=DOCTOR).get("/panel").text
