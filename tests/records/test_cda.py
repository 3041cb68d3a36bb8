import base64
import time

import pytest

from konsilium.records.formats.cda import read_cda
from konsilium.records.formats.cda_masking import mask_cda
from konsilium.records.intake import ingest
from konsilium.records.profiles import read_profile
from konsilium.records.sources import Upload

MASKED_NAME = '<name nullFlavor="MSK"/>'
TEXT = "Одышка при ходьбе."


@pytest.fixture(scope="module")
def document(examples):
    def make(*changes):
        text = (examples / "records_semd.xml").read_text("utf-8")
        for old, new in zip(changes[::2], changes[1::2], strict=True):
            assert old in text
            text = text.replace(old, new)
        return text.encode()

    return make


def test_header_text_and_entries(document):
    reading = read_cda(document(), None)
    assert reading[1:4] == ("2.999.1", "d1", "p1")
    assert (str(reading.date), reading.sex, str(reading.birth_date)) == ("2024-09-10 10:30:00", "male", "1961-04-02")
    assert reading.text.splitlines()[:5] == ["Жалобы:", TEXT, "Кашля нет.", "Витальные параметры:", "Масса тела\t91 кг"]
    assert [entry[:5] for entry in reading.entries] == [
        ("nsi-vital", "50", 91000, "g", "2024-09-10"),
        ("nsi-vital", "4", 88, "/min", "2024-09-10"),
        ("icd10", "I48.0", None, None, None),
    ]
    assert reading.entries[2].details == {"role": "main"}


def test_words_and_code_of_one_fact_count_once(document, profile_of):
    profile = profile_of(Upload("a.xml", document()), "p1")
    assert [(fact.feature.value, fact.sentence) for fact in profile.history("weight")] == [(91, "Масса тела\t91 кг")]
    assert profile.latest("heart_rate").feature.value == 88
    assert [fact.feature.code for fact in profile.history("diagnosis")] == ["I48.0"]


DIAGNOSIS = '<observation classCode="OBS" moodCode="EVN">\n              <code code="1"'


@pytest.mark.parametrize(
    "old, new, expected",
    [
        (DIAGNOSIS, DIAGNOSIS.replace('"EVN"', '"EVN" negationInd="true"'), [("absent", "patient")]),
        (DIAGNOSIS, DIAGNOSIS.replace("EVN", "GOL"), []),
        ('code="DGN"', 'code="FAMILY"', [("present", "family")]),
        ('code="DGN"', 'code="PRLMNDGN"', [("possible", "patient")]),
    ],
)
def test_context_of_a_coded_diagnosis(document, old, new, expected):
    entries = read_cda(document(old, new), None).entries
    assert [(entry.assertion, entry.subject) for entry in entries if entry.role == "diagnosis"] == expected


def test_other_encodings_and_no_namespace(document):
    text = document(' xmlns="urn:hl7-org:v3"', "", "UTF-8", "windows-1251").decode()
    assert read_cda(text.encode("cp1251"), None).text == read_cda(document(), None).text


def test_the_higher_version_wins_in_any_order_of_arrival(database, document):
    second = document('"d1"', '"d2"', 'versionNumber value="1"', 'versionNumber value="2"')
    ingest([Upload("2.xml", second), Upload("1.xml", document())], database)
    assert [record.id for record in read_profile("p1", database).records] == ["d2"]


def test_documents_that_only_share_a_set_are_both_kept(db, document):
    result = ingest([Upload("1.xml", document()), Upload("2.xml", document('"d1"', '"d2"'))], db)
    assert (result.corrected, len(read_profile("p1", db).records)) == (0, 2)


def encoded(text, media="text/plain"):
    return f'<value mediaType="{media}" representation="B64">{base64.b64encode(text.encode()).decode()}</value>'


IDENTIFIED = [
    (MASKED_NAME, "<name><family>Штык</family></name>", "name"),
    ("<patient>", '<id root="1.2.643.100.3" extension="12345678900"/><patient>', "snils"),
    ("<patient>", '<telecom value="tel:550123"/><patient>', "phone"),
    ("<patient>", '<telecom value="mailto:shtyk@example.org"/><patient>', "email"),
    ("<patient>", "<addr><streetAddressLine>Лесная 1</streetAddressLine></addr><patient>", "address"),
    ("<patient>", "<IdentityDoc><Series>4501</Series><Number>123456</Number></IdentityDoc><patient>", "passport"),
    ("<patient>", "<InsurancePolicy><Number>12345678</Number></InsurancePolicy><patient>", "policy"),
    (TEXT, "Принял <content>Гребен</content>щиков <content>А.</content>А.", "name"),
    (TEXT, "<table><tr><td>Телефон</td><td>55-01-23</td></tr></table>", "phone"),
    (TEXT, "<!-- Гребенщиков А.А. -->", "name"),
    ('code="DGN"', 'code="DGN" displayName="Диагнозы Гребенщикова А.А."', "name"),
    (TEXT, encoded("Гребенщиков А.А."), "name"),
    (TEXT, encoded("%PDF", "application/pdf"), "attachment"),
]


@pytest.mark.parametrize("old, new, kind", IDENTIFIED)
def test_identifiers_are_found_and_masked(document, masker, old, new, kind):
    assert read_cda(document(old, new), None).identifier[0] == kind
    masked = mask_cda(document(old, new), masker)
    reading = read_cda(masked, None)
    assert reading.identifier is None and reading.patient == masker.pseudonym("p1")
    assert len(reading.entries) == 3
    for secret in ("Штык", "12345678", "550123", "shtyk", "Лесная", "123456", "щиков", "01-23", "JVBERg"):
        assert secret not in masked.decode()


def test_a_clinic_s_own_contacts_pass(document):
    contacts = '<telecom value="tel:+74950000000"/><addr><streetAddressLine>ул. Лесная, д. 1</streetAddressLine></addr>'
    assert read_cda(document("поликлиника</name>", f"поликлиника</name>{contacts}"), None).identifier is None


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))


@pytest.mark.parametrize(
    "content, reason",
    [
        (f'<!DOCTYPE a [<!ENTITY e0 "x">{LAUGHS}]><ClinicalDocument>&e9;</ClinicalDocument>'.encode(), "entities"),
        ('<!DOCTYPE a [<!ENTITY e SYSTEM "secret.txt">]><ClinicalDocument/>'.encode("utf-16"), "entities"),
        (b"<a>" * 100_000, "256"),
        (b"<a>" + b" " * 21 * 2**20, "20 MB"),
        (b"<html/>", "not a CDA"),
        (b"", "not well-formed"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_are_quick(db, content, reason):
    ingest([], db)
    started = time.process_time()
    (rejection,) = ingest(Upload("a.xml", content), db).rejected
    assert reason in rejection.reason and time.process_time() - started < 1


def test_a_real_laboratory_report(corpora, masker, profile_of, db):
    assert ingest(corpora / "semd", db).accepted == 0
    masked = Upload("a.xml", mask_cda((corpora / "semd" / "kdl2.xml").read_bytes(), masker))
    profile = profile_of(masked, read_cda(masked.content, None).patient)
    assert [fact.feature.value for fact in profile.history("hemoglobin")] == [166]
