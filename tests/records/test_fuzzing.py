"""Documents damaged at random, through intake, extraction, the profile, advice and de-identification."""

import copy
import datetime
import json
import random

import pytest
from fhir.resources.R4B.bundle import Bundle
from lxml import etree

from konsilium.algorithms.recommendations import recommend
from konsilium.algorithms.registry import list_algorithms
from konsilium.errors import InputError
from konsilium.records.formats.cda_masking import mask_cda
from konsilium.records.formats.fhir_bundle import descend
from konsilium.records.formats.fhir_masking import mask_bundle
from konsilium.records.intake import ingest
from konsilium.records.processing import process_patients
from konsilium.records.profiles import read_profile
from konsilium.records.quality import check_quality
from konsilium.records.sources import Upload
from konsilium.records.verification import verify
from konsilium.storage.database import using

DOCUMENTS = 160
WORDS = ["", " ", "x", "0", "-1", "1e999", "1e308", "nan", "true", "٢٠٢٤", "Петров", "Q" * 400, "112-233-445 95"]
TIMES = ["0000", "0001", "9999", "2024", "1899"]
CDA_WORDS = [*WORDS, *TIMES, "00010101", "99991231", "20241399", "202402", "2024091025", "20240910103000.5Z", "1,5"]
CDA_WORDS += ["I10", "i48 0", "kg", "mm[Hg]", "INT", "TS", "FAMILY", "PRLMNDGN", "2.16.840.1.113883.6.1", "29463-7"]
CDA_ATTRIBUTES = ["value", "code", "codeSystem", "displayName", "unit", "negationInd", "moodCode", "root", "extension"]
CDA_PARTS = [
    '<effectiveTime><low value="2019"/></effectiveTime>',
    '<statusCode code="nullified"/>',
    '<translation code="8867-4" codeSystem="2.16.840.1.113883.6.1"/>',
    '<value xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:type="TS" value="202401"/>',
    "<originalText>Гипертоническая болезнь</originalText>",
    "<subject><relatedSubject><subject><name>Зуева Анна</name></subject></relatedSubject></subject>",
    '<addr><streetAddressLine>ул. Мира, 5</streetAddressLine><stateCode code="69"/></addr>',
    '<telecom value="tel:+79000000001"/>',
    '<id root="1.2.643.100.3" extension="11223344595"/>',
    '<text representation="B64">0JrQsNGI0LXQu9GMLg==</text>',
    '<component><nonXMLBody><text representation="B64" mediaType="image/png">iVBO</text></nonXMLBody></component>',
    "<content>Врач <!-- да -->Котова <sub>Е.</sub>В.</content>",
    """<entry><substanceAdministration><consumable><manufacturedProduct><manufacturedMaterial>
    <code code="A10BA02" codeSystem="2.16.840.1.113883.6.73"/><name>Метформин</name>
    </manufacturedMaterial></manufacturedProduct></consumable></substanceAdministration></entry>""",
]
FHIR_VALUES = [*WORDS, *TIMES, None, True, 0, -5, 1.5, 1e308, 2**63, [], {}, [[]], [None], [{}], ["x"], "\0", "2024-13"]
FHIR_VALUES += ["2024-02", "20240902", "2024-W36-1", "2024-09-02 08:10", "2024-9", "0001-01-01", "9999-12-31T23:59:59Z"]
FHIR_VALUES += ["refuted", "entered-in-error", "Patient/p2", "#d", "<", "I10", "kg", "29463-7", "birth_date", "age"]
FHIR_PARTS = {
    "valueQuantity": {"value": 70, "comparator": ">", "unit": "кг"},
    "valueInteger": 3,
    "valueBoolean": True,
    "valueString": "120/80",
    "valueDateTime": "2024-01",
    "valueCodeableConcept": {"coding": [{"code": "x"}], "text": "отрицательно"},
    "code": {"coding": [{"system": "http://loinc.org", "code": "29463-7"}], "text": "Вес"},
    "effectivePeriod": {"start": "2020", "end": "2021-03"},
    "abatementDateTime": "2020",
    "verificationStatus": {"coding": [{"code": "provisional"}]},
    "meta": {"versionId": "2", "lastUpdated": "2024-10-01T00:00:00Z"},
    "note": [{"text": "Кашель."}],
    "dosage": [{"text": "500 мг"}],
    "medicationReference": {"reference": "#d", "display": "Метформин"},
    "contained": [{"resourceType": "Medication", "id": "d", "code": {"text": "Лизиноприл"}}],
    "encounter": {"reference": "Encounter/e"},
    "identifier": [{"system": "urn:oid:1.2.643.100.3", "value": "11223344595"}],
    "name": [{"family": "Зуева", "given": ["Анна"]}],
    "address": [{"line": ["ул. Мира, 5"], "state": "Тверская"}],
    "text": {"div": "<div>Котова Е.В.</div>"},
    "performer": [{"display": "Шмидт"}],
    "fullUrl": "urn:uuid:1",
}


def damaged_cda(content, draw, patient):
    root = etree.fromstring(content.replace(b'"p1"', f'"{patient}"'.encode()))
    for _ in range(draw.randint(1, 4)):
        element, other = draw.choices(root.xpath(".//*"), k=2)
        match draw.choice(["remove", "copy", "add", "text", "attribute", "attribute"]):
            case "remove":
                element.getparent().remove(element)
            case "copy":
                other.append(copy.deepcopy(element))
            case "add":
                element.insert(0, etree.fromstring(draw.choice(CDA_PARTS)))
            case "text":
                element.text = draw.choice(CDA_WORDS)
            case _:
                element.set(draw.choice(element.keys() * 5 + CDA_ATTRIBUTES), draw.choice(CDA_WORDS))
    return etree.tostring(root)


def damaged_fhir(content, draw, patient):
    bundle = json.loads(content.replace(b'p2"', f'{patient}"'.encode()))
    for key in draw.sample(sorted(FHIR_PARTS), draw.randint(0, 4)):
        draw.choice(bundle["entry"])["resource"][key] = copy.deepcopy(FHIR_PARTS[key])
    for _ in range(draw.randint(1, 3)):
        node, key = draw.choice([(node, key) for node, _ in descend(bundle, "") for key in node])
        if draw.random() < 0.2:
            del node[key]
        else:
            node[key] = copy.deepcopy(draw.choice(FHIR_VALUES))
    return json.dumps(bundle).encode()


KINDS = {"records_semd.xml": (damaged_cda, mask_cda), "records_fhir.json": (damaged_fhir, mask_bundle)}


def follow(upload, mask, database, supplier, extractor, masker):
    """Take one document as far as it goes. Returns whether any of it was stored."""
    result = ingest(upload, database, supplier=supplier)
    assert all(rejection.reason.ru for rejection in result.rejected)
    process_patients(database, result.patients, extractor)
    for patient in result.patients:
        profile = read_profile(patient, database)
        json.dumps(profile.to_json(), allow_nan=False)
        Bundle.model_validate(profile.to_fhir())
        json.dumps(recommend(profile, datetime.date(2025, 1, 1), list_algorithms()).to_json(), allow_nan=False)
    try:
        masked = Upload(upload.name, mask(upload.content, masker))
    except InputError as error:
        assert error.message.ru and not result.accepted
    else:
        again = ingest(masked, database, supplier=f"{supplier}, masked")
        assert "identifier" not in [rejection.kind for rejection in again.rejected]
    return bool(result.accepted)


@pytest.mark.parametrize("name", KINDS)
def test_a_damaged_document_is_rejected_or_goes_all_the_way(name, examples, extractor, masker, db):
    damage, mask = KINDS[name]
    stored = 0
    with using(db, create=True) as database:
        for seed in range(DOCUMENTS):
            upload = Upload(name, damage((examples / name).read_bytes(), random.Random(seed), f"p{seed}"))
            stored += follow(upload, mask, database, str(seed), extractor, masker)
        assert stored > DOCUMENTS / 2
        assert verify(database).intact
        assert not any(checks["failed"] for checks in check_quality(database).checks.values())
