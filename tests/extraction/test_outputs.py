import json

import polars as pl
import pytest
from lxml import html

from konsilium.errors import InputError
from konsilium.extraction.running import ExtractedNote
from konsilium.extraction.scoring import score_extraction
from konsilium.extraction.wide import wide_table
from konsilium.reports.extraction.page import features_page

LABELS = pl.DataFrame(
    {
        "id": ["a", "b", "c", "d"],
        "text": ["Кашель. АД 140-150/90", "Кашля нет. Принимает конкор", "Кашель у отца", "Кашель, тошнота"],
        "cough": ["да", "absent", "да", None],
        "systolic_bp": ["140; 150", None, None, None],
        "drug": [None, "C07AB07", None, None],
        "vomiting": [None] * 4,
    }
)


def notes(extractor, *texts):
    return [ExtractedNote(str(number), text, extractor.extract(text)) for number, text in enumerate(texts)]


def test_score_counts(extractor):
    score = score_extraction(LABELS.rename({"systolic_bp": "Systolic BP"}), extractor)
    assert (score["cough"].right, score["cough"].extra, score["cough"].missed) == (2, 1, 1)
    assert score["cough"].precision.value == pytest.approx(2 / 3)
    assert score.overall.f1.value == pytest.approx(10 / 12)
    assert score.mistakes == [("c", "cough", [], ["present"]), ("d", "cough", ["present"], [])]
    assert score["vomiting"].f1.value is None
    assert "nausea" in score.unlabelled


def test_values_of_one_note_are_not_independent(extractor):
    # Wilson's lower limit for one success in one trial.
    assert score_extraction(LABELS, extractor)["systolic_bp"].recall.low == pytest.approx(0.2065, abs=1e-4)


def test_labels_as_pairs(extractor):
    labels = pl.DataFrame(
        {"text": ["Кашель, СОЭ 30"], "numbers": ['[["esr", 30]]'], "findings": ['[["cough", "absent"]]']}
    )
    score = score_extraction(labels, extractor)
    assert (score.overall.right, score.overall.extra, score.overall.missed) == (1, 1, 1)


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({}, "no labels"),
        ({"cough": ["иногда"]}, "row 1.*«иногда» is no label of cough"),
        ({"esr": ["много"]}, "Give a number"),
        ({"findings": ['[["coughs", "present"]]']}, "Did you mean «cough»"),
        ({"findings": ['["cough"]']}, "list of pairs"),
    ],
)
def test_bad_labels(extractor, columns, message):
    with pytest.raises(InputError, match=message):
        score_extraction(pl.DataFrame({"text": ["Кашель"], **columns}), extractor)


def test_wide_table(extractor):
    found = notes(
        extractor,
        "05.03.2024 СОЭ 12. 01.02.2024 СОЭ 40. Кашля нет. Принимает энап, конкор отменён. СРБ менее 5",
        "У отца кашель. Ранее СОЭ 50. Гемоглобин 1400 г/л. Диагноз: острый цистит",
    )
    rows = wide_table([*found, ExtractedNote("2", "", [], "broken")]).to_dicts()
    assert [{name: value for name, value in row.items() if value is not None} for row in rows] == [
        {"id": "0", "esr": 12, "cough": False, "drug": "C09AA02", "drug_withdrawal": "C07AB07", "crp_result": "<5"},
        {"id": "1", "flagged": "hemoglobin", "diagnosis": "N30.0"},
        {"id": "2", "error": "broken"},
    ]
    assert wide_table([]).columns == ["id"]


def test_page_keeps_the_text_as_text(extractor):
    text = '<script>x</script> "Кашель" & нурофен без эффекта'
    page = html.fromstring(features_page(notes(extractor, text)))
    (shown,) = page.find_class("text")
    assert shown.text_content() == text
    assert not page.xpath("//script")
    assert [mark.text for mark in shown] == ["Кашель", "нурофен", " без эффекта"]
    assert "drug_effect" in shown[1].get("title")


def test_command(run, tmp_path):
    LABELS.write_csv(labels := tmp_path / "labels.csv")
    scored = run("extract", "--score", labels, "--json", "--report", tmp_path / "score.html")
    assert json.loads(scored.stdout)["overall"]["right"] == 5
    assert "Mistakes" in (tmp_path / "score.html").read_text("utf-8")
    LABELS.select("id", "text").write_csv(source := tmp_path / "notes.csv")
    done = run("extract", source, "--table", tmp_path / "wide.parquet", "--html", tmp_path / "page.html")
    assert (done.returncode, done.stdout) == (0, "")
    assert pl.read_parquet(tmp_path / "wide.parquet")["cough"].to_list() == [True, False, None, True]
    assert "<mark" in (tmp_path / "page.html").read_text("utf-8")
    assert run("extract", source, "--score", labels).returncode == 2
