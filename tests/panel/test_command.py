import json
from importlib.resources import files

import docx
import openpyxl
import polars as pl
import pytest

from konsilium.reports.files import render_report
from konsilium.reports.panel.report import panel_report
from konsilium.tables.writer import write_table
from tests.panel.studies import EXPERTS, NeighbourMatcher, evaluate, long_table, random_study, skilled_study

PANEL = [word for expert in EXPERTS for word in ("--expert", expert)]
STUDY = skilled_study({"new": 0.4, "old": 0.9})
MARKUP = "<b>=$x^$</b>"


@pytest.fixture
def answers(tmp_path):
    path = tmp_path / "answers.csv"
    long_table(STUDY).write_csv(path)
    return path


def test_json_has_the_promised_shape_and_the_librarys_numbers(run, answers):
    done = run("panel", answers, *PANEL, "--matcher", "exact", "-k", 2, "--json")
    content = json.loads(done.stdout)
    assert done.returncode == 0 and content["cases"] == 200
    scores = content["models"][0]["scores"]
    assert [(score["k"], score["hardness"]) for score in scores] == [(k, h) for k in (1, 2) for h in (0, 0.5, 1)]
    assert set(scores[0]["rpad"]) == set(content["pairs"][0]["precision"]) == {"value", "low", "high", "method"}
    assert content == evaluate(answers, k=2, resamples=2000).to_json()


def test_a_failed_gate_gives_status_one_and_still_writes_its_files(run, answers, tmp_path):
    protocol, book, lone = (tmp_path / name for name in ("protocol.docx", "report.xlsx", "lone.csv"))
    options = ["--baseline", "old", "--report", protocol, "--report", book, "--lone-cases", lone, "--lang", "ru"]
    done = run("panel", answers, *PANEL, "--matcher", "exact", *options)
    assert done.returncode == 1 and done.stdout.startswith("Проверка выпуска не пройдена")
    assert any("хуже, чем «old»" in paragraph.text for paragraph in docx.Document(protocol).paragraphs)
    assert any(cell == "old" for sheet in openpyxl.load_workbook(book) for row in sheet.values for cell in row)
    wrong = [case for case, answer in STUDY["new"].items() if all(answer != STUDY[e][case] for e in EXPERTS)]
    assert pl.read_csv(lone).filter(model="new")["case"].to_list() == wrong


def test_a_misspelt_expert_gives_status_two(run, answers):
    done = run("panel", answers, "--expert", "e11", "--matcher", "exact")
    assert done.returncode == 2 and "«e1»" in done.stderr and not done.stdout


def test_the_report_has_its_plots_and_keeps_users_text_as_text():
    table = long_table(random_study(1, cases=30, raters=[*EXPERTS, MARKUP, "m2"], seen=0.8))
    result = evaluate(table.with_columns(site=pl.lit(MARKUP)), matcher=NeighbourMatcher((1, 0.6)), by=["site"])
    page = render_report(panel_report(result), ".html", "en").decode()
    assert page.count("<figure") == 5 and "counted each way" in page and "not recognised: 1" in page
    assert MARKUP not in page + result._repr_html_() and "&lt;b&gt;" in page


@pytest.mark.parametrize(
    ("study", "experts"),
    [
        ({"e1": {1: ["грипп"]}}, ["e1"]),
        ({"e1": {1: []}, "e2": {1: []}, "m": {1: [], 2: []}}, ["e1", "e2"]),
        ({"e1": {1: ["грипп"]}, "e2": {2: ["грипп"]}, "m": {1: ["грипп"]}}, ["e1", "e2"]),
        (skilled_study({"e3": 0, "m": 0}, cases=9), EXPERTS),
    ],
)
@pytest.mark.filterwarnings("error")
def test_a_study_with_undefined_scores_still_gets_a_report(study, experts):
    result = evaluate(study, experts, k=1)
    json.dumps(result.to_json(), allow_nan=False)
    assert "каждого эксперта с остальными" in render_report(panel_report(result), ".html", "ru").decode()


def test_the_built_in_matcher_is_the_default_and_sees_through_the_examples_wording(run):
    example = files("konsilium") / "examples" / "panel_answers.csv"
    doctors = [f"врач_{number}" for number in range(1, 5)]
    content = json.loads(run("panel", example, *(f"--expert={doctor}" for doctor in doctors), "--json").stdout)
    assert content["matching"]["matcher"].startswith("builtin")
    assert [model["verdict"]["precision"] for model in content["models"]] == ["above", "not_shown", "below"]
    by_wording = evaluate(str(example), doctors).pairs[2]
    assert content["pairs"][2]["recall"]["value"] > by_wording.recall.value + 0.1


@pytest.mark.parametrize("option", ["--report", "--lone-cases"])
def test_the_answers_are_never_overwritten(run, tmp_path, option):
    write_table(long_table(random_study(1)), path := tmp_path / "answers.xlsx")
    before = path.read_bytes()
    done = run("panel", path, "--expert", "e1", "--expert", "e2", "--matcher", "exact", option, path)
    assert (done.returncode, path.read_bytes()) == (2, before)
    assert "holds the input data" in done.stderr


@pytest.mark.parametrize(
    ("locale", "language", "message"), [("C.UTF-8", "ru", "Нет ответов"), ("ru_RU.UTF-8", "en", "No answers")]
)
def test_an_error_is_in_the_language_asked_for(run, answers, locale, language, message):
    done = run("panel", answers, "--expert", "nobody", "--lang", language, env={"LC_ALL": locale})
    assert done.returncode == 2 and message in done.stderr
