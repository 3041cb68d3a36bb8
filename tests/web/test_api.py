"""The API as an integrator uses it."""

import json
import re
import signal
import subprocess
import uuid
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta

import httpx
import polars as pl
import pytest

from konsilium.algorithms.registry import load_algorithm, register_model
from konsilium.extraction.extractor import Extractor
from konsilium.records.profiles import read_profile
from konsilium.workflows.advice import prepare_advice
from tests.algorithms.patients import add, extractor
from tests.algorithms.test_models import MODEL
from tests.algorithms.test_recommendations import tried
from tests.servers import running

YESTERDAY = str(date.today() - timedelta(1))
TEXT = "Одышки нет. АД 150/95. СКФ 52 мл/мин.\nДиагноз: фибрилляция предсердий."
RECORD = {"id": "r1", "patient": "p1", "date": YESTERDAY, "sex": "ж", "age": 70, "text": TEXT}
CDA = """<ClinicalDocument xmlns="urn:hl7-org:v3"><id root="1.2.3" extension="d1"/><effectiveTime value="20250305"/>
<recordTarget><patientRole><id root="1.2.4" extension="p1"/><patient><administrativeGenderCode code="2"/>
<birthTime value="19550101"/></patient></patientRole></recordTarget>
<component><structuredBody>
<component><section><text>АД 150/95.</text></section></component></structuredBody></component>
</ClinicalDocument>"""
BUNDLE = {
    "resourceType": "Bundle",
    "type": "collection",
    "entry": [
        {"resource": {"resourceType": "Patient", "id": "p1", "gender": "female", "birthDate": "1955-01-01"}},
        {
            "resource": {
                "resourceType": "Observation",
                "id": "o1",
                "status": "final",
                "subject": {"reference": "Patient/p1"},
                "effectiveDateTime": "2025-03-05",
                "code": {"coding": [{"system": "http://loinc.org", "code": "8480-6"}]},
                "valueQuantity": {"value": 150, "code": "mm[Hg]"},
            }
        },
    ],
}
CSV = pl.DataFrame([RECORD]).write_csv(separator=";")


@pytest.fixture
def server(tmp_path):
    with running(tmp_path / "k.db", extractor=extractor()) as started:
        yield started


def test_extraction_equals_the_librarys(server):
    reply = server.client("clinician").post("/api/extract", json={"text": TEXT}).json()
    assert reply["features"] == json.loads(json.dumps([feature.to_json() for feature in extractor().extract(TEXT)]))
    assert {"dyspnea", "systolic_bp", "diagnosis"} <= {feature["feature"] for feature in reply["features"]}


@pytest.mark.parametrize(
    "body",
    [
        {"json": RECORD},
        {"content": json.dumps([RECORD], indent=2)},
        {"content": CSV.encode("cp1251"), "headers": {"Content-Type": "text/csv"}},
        {"content": CDA.encode(), "headers": {"Content-Type": "application/xml"}},
        {"json": BUNDLE},
        {"files": {"file": ("записи.csv", CSV.encode())}},
        {"files": {"file": ("records.json", json.dumps([RECORD]).encode())}},
    ],
    ids=["object", "list", "csv", "cda", "fhir", "form", "form-json"],
)
def test_each_format_reaches_the_profile_once(server, body):
    supplier, clinician = server.client("supplier", "Поликлиника 1"), server.client("clinician")
    first, again = (supplier.post("/api/records", **body).json() for _ in range(2))
    assert (first["accepted"], first["rejected"], again["accepted"], again["duplicates"]) == (1, [], 0, 1)
    [patient] = clinician.get("/api/patients").json()["patients"]
    features = clinician.get(f"/api/patients/{patient}").json()["features"]
    assert [(f["value"], f["supplier"]) for f in features if f["feature"] == "systolic_bp"] == [(150, "Поликлиника 1")]


def test_a_workbook_as_the_body(server, tmp_path):
    pl.DataFrame([RECORD]).write_excel(tmp_path / "r.xlsx")
    reply = server.client("supplier").post("/api/records?process=true", content=(tmp_path / "r.xlsx").read_bytes())
    assert (reply.json()["accepted"], read_profile("p1", server.database).pending) == (1, 0)


def test_rejections_are_listed_and_counted_without_the_identifier(server):
    supplier = server.client("supplier", "A")
    bad = [RECORD | {"id": "r2", "text": "Телефон +7 912 345-67-89."}, RECORD | {"id": "r3", "supplier": "B"}]
    partly, wholly = supplier.post("/api/records", json=[RECORD, *bad]), supplier.post("/api/records", json=bad)
    assert (partly.status_code, partly.json()["accepted"], wholly.status_code) == (200, 1, 422)
    assert [rejection["id"] for rejection in partly.json()["rejected"]] == ["r2", "r3"]
    assert "345-67" not in partly.text
    assert [row["supplier"] for row in server.client("analyst").get("/api/quality").json()["suppliers"]] == ["A"]


@pytest.mark.parametrize(
    "content",
    [b"", b"[]", b"{", b"[1, 2]", b"\xff\x00\x01", b'<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>', b"PK\x03\x04"],
)
def test_what_is_no_record_is_refused_with_a_reason(server, content):
    reply = server.client("supplier").post("/api/records", content=content)
    assert (reply.status_code, type(reply.json()["detail"])) == (422, str)


def test_profile_fhir_and_recommendations_on_both_databases(database):
    from fhir.resources.R4B.bundle import Bundle

    with running(database, extractor=extractor()) as server:
        client, path = server.client("administrator"), "/api/patients/1234/25"
        client.post("/api/records", json=RECORD | {"patient": "1234/25"})
        tried(server.database, load_algorithm("kdigo-gfr"), 0.7)
        with ThreadPoolExecutor(6) as pool:
            replies = list(pool.map(lambda _: client.get(f"{path}/recommendations").json(), range(6)))
        assert [[item["score"] for item in reply["recommendations"]] for reply in replies] == [[2, None, 3]] * 6
        assert replies[0]["recommendations"][2]["trial"]["ppv"]["value"] == 0.7
        assert client.get(f"{path}/recommendations?prepared=true").status_code == 404
        prepare_advice(server.database)
        assert client.get(f"{path}/recommendations?prepared=true").json() == replies[0] | {"prepared": True}
        russian = client.get(f"{path}/recommendations?algorithm=kdigo-gfr", headers={"Accept-Language": "ru-RU"})
        assert russian.json()["recommendations"][0]["text"].startswith("G3a: СКФ 52")
        assert client.get(path).json() == json.loads(json.dumps(read_profile("1234/25", server.database).to_json()))
        assert client.get(f"{path}?on=2020-01-01").json()["features"] == []
        assert len(Bundle.model_validate(client.get(f"{path}/fhir").json()).entry) > 3
        assert {client.get(f"/api/patients/{name}").status_code for name in ("p2", "%00")} == {404}


def test_patients_come_in_pages(server):
    add(server.database, *({"patient": name, "text": "Кашель."} for name in "abc"))
    client = server.client("clinician")
    first = client.get("/api/patients?limit=2").json()
    rest = client.get("/api/patients", params={"limit": 2, "after": first["next"]}).json()
    assert (first["patients"], rest) == (["a", "b"], {"patients": ["c"], "next": None})


def test_an_algorithm_replies_as_a_system_under_test(server):
    client = server.client("analyst")
    answered, refused = (client.post("/api/algorithms/kdigo-gfr", json={"age": age, "egfr": 52}) for age in (60, 6))
    assert (answered.json()["score"], "error" in answered.json()) == (3, False)
    assert (refused.status_code, "age ≥ 18" in refused.json()["error"]) == (200, True)


def patient_view(client, patient, **more):
    context = {"userId": "Practitioner/1", "patientId": patient}
    call = {"hook": "patient-view", "hookInstance": str(uuid.uuid4()), "context": context} | more
    [service] = client.get("/cds-services").json()["services"]
    assert service["hook"] == "patient-view"
    assert service["description"]
    return client.post(f"/cds-services/{service['id']}", json=call)


@pytest.mark.parametrize("language", ["en", "ru"])
def test_cards_follow_cds_hooks(server, tmp_path, language):
    add(server.database, (YESTERDAY, TEXT + " Сахарный диабет 2 типа."), process=False)
    (tmp_path / "model.json").write_text(json.dumps(MODEL | {"outcome": "![x](y) <b>" + " long" * 40}))
    register_model(tmp_path, server.database)
    tried(server.database, load_algorithm("kdigo-gfr"), 0.7)
    client = server.client("clinician")
    client.headers["Accept-Language"] = language
    cards = patient_view(client, "p", prefetch={"patient": None}).json()["cards"]
    assert len(cards) == 3  # FINDRISC is not for those who have diabetes
    for card in cards:
        assert set(card) == {"summary", "detail", "indicator", "source"}
        assert all(card.values())
        assert len(card["summary"]) < 140
        assert card["source"]["label"]
        assert not re.search(r"(?<!\\)[<\[]", card["detail"])
    assert [card["indicator"] for card in cards[:2]] == ["warning", "warning"]
    assert re.search("0[.,]700", cards[1]["detail"])
    assert patient_view(client, "nobody").json() == {"cards": []}
    assert patient_view(client, "p", hook="order-sign").status_code == 422


def test_the_commands_serve_on_loopback_with_tokens(tmp_path, run, executable):
    db, log = tmp_path / "k.db", tmp_path / "access.log"
    made = json.loads(run("token", "create", "ward", "--role", "clinician", "--db", db, "--days", 1, "--json").stdout)
    words = [executable, "serve", "--db", db, "--port", "0", "--access-log", log]
    with subprocess.Popen(words, stderr=subprocess.PIPE, encoding="utf-8") as process:
        try:
            url = next(found[0] for line in process.stderr if (found := re.search(r"http://[\d.]+:\d+", line)))
            assert url.startswith("http://127.0.0.1:")
            headers = {"Authorization": f"Bearer {made['token']}"}
            with httpx.Client(base_url=url, headers=headers, trust_env=False, timeout=60) as client:
                assert client.get("/api/patients").status_code == 200
                run("token", "revoke", made["id"], "--db", db)
                assert client.get("/api/patients").status_code == 401
            busy = run("serve", "--db", db, "--port", url.rpartition(":")[2])
            assert (busy.returncode, "--port" in busy.stderr) == (2, True)
        finally:
            process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.stderr.read()
    assert [json.loads(line)["status"] for line in log.read_text().splitlines()] == [200, 401]
    assert "revoked" in run("token", "list", "--db", db).stdout


def test_a_number_is_not_a_date(server):
    client = server.client("clinician")
    assert client.post("/api/extract", json={"text": "Кашель.", "date": 0}).status_code == 422
    assert "2025-03-31" in client.get("/api/patients/p?on=0").json()["detail"]


def test_an_unreadable_file_is_listed_beside_those_that_were_taken(server):
    files = [("file", ("good.csv", CSV.encode())), ("file", ("prices.csv", b"item,price\nsoap,3\n"))]
    reply = server.client("supplier").post("/api/records", files=files)
    [rejection] = reply.json()["rejected"]
    assert (reply.status_code, reply.json()["accepted"], rejection["place"]) == (200, 1, "prices.csv")
    assert "no column «id»" in rejection["reason"]


def test_logic_control_online_knows_the_servers_vocabulary(tmp_path):
    (tmp_path / "own.toml").write_text('[pinta]\ncode = "A67.9"\nsex = "male"\nru = ["пинта"]\nen = ["pinta"]', "utf-8")
    with running(tmp_path / "k.db", extractor=Extractor(vocabulary=[tmp_path / "own.toml"])) as server:
        client = server.client("administrator")
        client.post("/api/records?process=true", json=RECORD | {"text": "Диагноз: пинта."})
        assert client.get("/api/quality").json()["suppliers"][0]["checks"] == {"sex_diagnosis": 1}
