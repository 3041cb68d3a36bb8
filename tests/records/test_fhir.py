import base64
import copy
import json

import pytest
from fhir.resources.R4B.bundle import Bundle
from sqlalchemy import select

from konsilium.records.formats.fhir_masking import mask_bundle
from konsilium.records.intake import ingest
from konsilium.records.sources import Upload
from konsilium.storage.database import using
from konsilium.storage.record_tables import records

PATIENT, OBSERVATION, CONDITION, MEDICATION, DOCUMENT = range(5)


@pytest.fixture
def bundle(examples):
    original = json.loads((examples / "records_fhir.json").read_text("utf-8"))

    def make(index=0, *more, **changes):
        content = copy.deepcopy(original)
        resource = content["entry"][index]["resource"] | changes
        content["entry"][index]["resource"] = {key: value for key, value in resource.items() if value is not None}
        content["entry"] += [{"resource": resource} for resource in more]
        return Upload("a.json", json.dumps(content, ensure_ascii=False).encode())

    return make


def said(profile):
    features = (fact.feature for fact in profile.current if fact.feature.kind != "demographic")
    return {(each.feature, each.code if each.type in ("concept", "category") else each.value) for each in features}


def attachment(text, media="text/plain"):
    return [{"attachment": {"contentType": media, "data": base64.b64encode(text.encode()).decode()}}]


def test_each_resource_is_a_record(bundle, profile_of, database):
    profile = profile_of(bundle(), "p2", database)
    assert len(profile.records) == 4 and (profile.sex, profile.age) == ("female", 44)
    assert said(profile) == {
        *[("systolic_bp", 128), ("diastolic_bp", 82), ("diagnosis", "E03.9"), ("drug", "A10BA02")],
        *[("weakness", False), ("hba1c", 6.9)],
    }
    assert profile.history("diagnosis")[0].date.year == 2019


def test_entries_are_kept_character_for_character(db):
    patient = '{"fullUrl":"urn:uuid:1",  "resource":{"resourceType":"Patient","gender":"male","birthDate":"1970"}}'
    observation = """{ "resource": {"resourceType": "Observation", "subject": {"reference": "urn:uuid:1"},
        "issued": "2024-01-01T10:00:00Z", "code": {"text": "\\u0413люкоза"}, "valueQuantity": {"value": 5.50}}}"""
    ingest(Upload("a", f'{{"entry": [{patient} , {observation}], "resourceType": "Bundle"}}'.encode()), db)
    with using(db) as database, database.read() as connection:
        assert connection.scalar(select(records.c.content)).decode() == f"[{patient},{observation}]"


def test_resending_and_withdrawing(bundle, profile_of, db):
    profile_of(bundle(), "p2")
    assert ingest(bundle(OBSERVATION, meta={"lastUpdated": "2025-01-01T00:00:00Z"}), db).duplicates == 4
    assert profile_of(bundle(OBSERVATION, status="entered-in-error"), "p2").latest("systolic_bp") is None


@pytest.mark.parametrize(
    "index, changes, feature, expected",
    [
        (CONDITION, {"verificationStatus": {"coding": [{"code": "refuted"}]}}, "diagnosis", ("absent", False)),
        (CONDITION, {"verificationStatus": {"coding": [{"code": "provisional"}]}}, "diagnosis", ("possible", False)),
        (CONDITION, {"clinicalStatus": {"coding": [{"code": "resolved"}]}}, "diagnosis", ("present", True)),
        (MEDICATION, {"status": "stopped"}, "drug", ("present", True)),
        (MEDICATION, {"status": "not-taken"}, "drug", ("absent", False)),
    ],
)
def test_statuses(bundle, profile_of, index, changes, feature, expected):
    (fact,) = profile_of(bundle(index, **changes), "p2").history(feature)
    assert (fact.feature.assertion, fact.feature.past) == expected


def test_a_referenced_medication_and_other_resources(bundle, profile_of, db):
    code = {"coding": [{"system": "urn:oid:2.16.840.1.113883.6.73", "code": "C09AA03"}]}
    more = [{"resourceType": "Medication", "id": "x", "code": code}, {"resourceType": "Procedure"}]
    upload = bundle(
        MEDICATION, *more, medicationCodeableConcept=None, medicationReference={"reference": "Medication/x"}
    )
    assert ("drug", "C09AA03") in said(profile_of(upload, "p2"))
    assert ingest(upload, db).skipped == {"Procedure": 1}


@pytest.mark.parametrize("changes", [{"gender": "unknown"}, {"birthDate": None}, {"id": "other"}])
def test_no_sex_or_age_no_record(bundle, db, changes):
    result = ingest(bundle(PATIENT, **changes), db)
    assert result.accepted == 0 and {rejection.kind for rejection in result.rejected} == {"incomplete"}


def test_an_undated_resource_takes_the_latest_date_of_its_patient(bundle, profile_of):
    (fact,) = profile_of(bundle(MEDICATION, dateAsserted=None), "p2").history("drug")
    assert str(fact.date) == "2024-09-02 09:00:00"


@pytest.mark.parametrize(
    "index, changes, place",
    [
        (PATIENT, {"name": [{"family": "Штык"}]}, "name in Patient.name"),
        (PATIENT, {"telecom": [{"value": "550123"}]}, "phone number in Patient.telecom"),
        (PATIENT, {"address": [{"line": ["Лесная 1"], "state": "69"}]}, "address in Patient.address"),
        (PATIENT, {"contact": [{"name": {"text": "Штык"}}]}, "Patient.contact[0].name"),
        (PATIENT, {"identifier": [{"system": "urn:oid:1.2.643.100.3", "value": "12345678900"}]}, "SNILS"),
        (PATIENT, {"identifier": [{"type": {"coding": [{"code": "PPN"}]}, "value": "1234567890"}]}, "passport"),
        (PATIENT, {"text": {"status": "generated", "div": "<div>Штык <b>Иван</b> Ильич</div>"}}, "Patient.text.div"),
        (OBSERVATION, {"performer": [{"reference": "Practitioner/1", "display": "Штык"}]}, "performer[0].display"),
        (CONDITION, {"note": [{"text": "Звонить 8 900 550 01 23"}]}, "Condition.note[0].text"),
        (DOCUMENT, {"content": attachment("Врач Штык И.И.")}, "attachment.data"),
        (DOCUMENT, {"content": attachment("%PDF", "application/pdf")}, "cannot be checked"),
    ],
)
def test_identifiers_are_rejected_and_masked(bundle, masker, db, index, changes, place):
    upload = bundle(index, **changes)
    result = ingest(upload, db)
    assert place in result.rejected[0].reason and len(result.rejected) == (4 if index == PATIENT else 1)

    masked = mask_bundle(upload.content, masker)
    Bundle.model_validate_json(masked)
    result = ingest(Upload("a.json", masked), db)
    assert (result.accepted, result.patients) == (4, (masker.pseudonym("p2"),))
    for secret in (
        "Штык",
        "550123",
        "Лесная",
        "1234567890",
        "01 23",
        attachment("Врач Штык И.И.")[0]["attachment"]["data"],
    ):
        assert secret not in masked.decode()


@pytest.mark.parametrize(
    "content, reason",
    [
        (b'{"resourceType": "Bundle", "entry": ' + b"[" * 1_000_000, "nested"),
        (b'{"resourceType": "Bundle", "a": ' + b"[" * 1000 + b"]" * 1000 + b"}", "nested"),
        (b'{"resourceType": "Bundle", "entry": [{"resource": {"a": 1, "a": 2}}]}', "repeats a key"),
        (b'{"resourceType": "Patient"}', "not a FHIR Bundle"),
        (b'{"resourceType": "Bundle", "entry": [5]}', "no resource"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(db, content, reason):
    (rejection,) = ingest(Upload("a.json", content), db).rejected
    assert reason in rejection.reason


def test_a_document_entered_in_error_says_nothing(bundle, profile_of):
    assert ("weakness", False) not in said(profile_of(bundle(DOCUMENT, docStatus="entered-in-error"), "p2"))


@pytest.mark.parametrize(
    "index, feature, changes, past",
    [
        (CONDITION, "diagnosis", {"abatementDateTime": "2021", "clinicalStatus": None}, True),
        (MEDICATION, "drug", {"dateAsserted": "2024-03-01", "effectivePeriod": {"end": "2023-12-31"}}, True),
        (MEDICATION, "drug", {"dateAsserted": "2024-03-01", "effectivePeriod": {"end": "2024-03"}}, False),
    ],
)
def test_what_has_ended_is_past(bundle, profile_of, index, feature, changes, past):
    assert [fact.feature.past for fact in profile_of(bundle(index, **changes), "p2").history(feature)] == [past]


def test_a_performer_may_be_a_laboratory_but_not_a_person(bundle, masker, db):
    assert ingest(bundle(OBSERVATION, performer=[{"display": "Гемолаб"}]), db).rejected == ()
    named = bundle(OBSERVATION, performer=[{"display": "Шмидт"}])
    assert [rejection.kind for rejection in ingest(named, db).rejected] == ["identifier"]
    assert "Шмидт".encode() not in mask_bundle(named.content, masker)


def test_a_date_is_read_rightly_or_refused(bundle, profile_of, db, tmp_path):
    def onset(written):
        profile = profile_of(bundle(CONDITION, onsetDateTime=written), "p2", tmp_path / f"{len(written)}.db")
        return [fact.feature.date for fact in profile.history("diagnosis")]

    assert [onset(written) for written in (" ", "2019-11", "20191105")] == [[None], ["2019-11"], ["2019-11-05"]]
    assert [rejection.kind for rejection in ingest(bundle(CONDITION, onsetDateTime="201911"), db).rejected] == [
        "unreadable"
    ]


def test_the_export_is_valid_and_reads_back(profile_of, table, tmp_path):
    text = (
        "Кашель, одышки нет. АД 150/95, температура 63,6. У матери подагра. Принимает лизиноприл. "
        "В 2015 году перенёс инфаркт миокарда. Диагноз: гипертоническая болезнь. Пневмония?"
    )
    profile = profile_of(table({"text": text, "birth_date": "1973-05-05"}))
    exported = json.dumps(profile.to_fhir())
    kinds = {entry.resource.get_resource_type() for entry in Bundle.model_validate_json(exported).entry}
    assert kinds == {"Patient", "Observation", "Condition", "MedicationStatement", "FamilyMemberHistory"}
    assert "8310-5" not in exported

    back = profile_of(Upload("a.json", exported.encode()), database=tmp_path / "back.db")
    assert {("systolic_bp", 150), ("drug", "C09AA03"), ("dyspnea", False)} <= said(back) <= said(profile)
