import json
from importlib.resources import files

import docx
import pytest

from konsilium.accuracy.evaluation import evaluate_counts
from konsilium.accuracy.from_table import evaluate_accuracy
from konsilium.accuracy.settings import Claims
from konsilium.accuracy.statements import parse_limits, parse_thresholds
from konsilium.errors import InputError
from konsilium.reports.accuracy.report import accuracy_report
from konsilium.reports.document import Paragraph, Section
from konsilium.reports.terminal import print_report

SCORES = files("konsilium") / "examples" / "metrics_scores.csv"
TABLE = ["metrics", SCORES, "--truth", "plaque"]


def test_json_of_the_interface(run, request):
    table = request.path.parent / "data" / "wdbc.csv"
    done = run(
        "metrics",
        table,
        "--truth",
        "y",
        "--score",
        "mean_radius",
        "--score",
        "mean_texture",
        "--criterion",
        "youden",
        "--json",
    )
    result = json.loads(done.stdout)
    first = result["algorithms"][0]
    assert (done.returncode, first["threshold"], first["refused"], first["missing"]) == (0, 15.05, 0, 0)
    assert first["confusion"] == {"tp": 161, "fp": 11, "fn": 51, "tn": 346}
    assert len(first["metrics"]) == 10
    assert all(found.keys() == {"value", "low", "high", "method"} for found in first["metrics"].values())
    assert result["comparisons"][0]["p_value"] == pytest.approx(2.6956386253426865e-13, rel=1e-6, abs=0)


def test_an_unbounded_ratio_is_null(run):
    done = run("metrics", "--tp", 40, "--fp", 0, "--fn", 10, "--tn", 50, "--json")
    ratio = json.loads(done.stdout)["algorithms"][0]["metrics"]["lr_positive"]
    assert (ratio["value"], ratio["high"]) == (None, None) and ratio["low"] == pytest.approx(11.1964325)


@pytest.mark.parametrize(("column", "status"), [("model_v2", 0), ("model_v1", 1), ("model_v3", 2)])
def test_exit_status(run, column, status):
    done = run(*TABLE, "--score", column, "--threshold", "0,35", "--declare", "se=0.8", "--declare", "sp=81%")
    assert done.returncode == status and "Traceback" not in done.stderr


def test_a_missing_answer_is_named_beside_the_json(run, tmp_path):
    (tmp_path / "t.csv").write_text("y,s\n1,1\n0,\n0,0\n")
    done = run("metrics", tmp_path / "t.csv", "--truth", "y", "--score", "s", "--json")
    assert (done.returncode, json.loads(done.stdout)["algorithms"][0]["missing"]) == (1, 1)
    assert "rows 3" in done.stderr


def test_reports_in_russian(run, tmp_path):
    algorithms = ["--score", "model_v2", "--score", "checklist", "--refused", "refused", "--threshold", 0.35]
    reports = [word for name in ("r.html", "r.docx", "r.xlsx") for word in ("--report", tmp_path / name)]
    done = run(
        *TABLE,
        *algorithms,
        "--declare",
        "se=0.8",
        "--declare",
        "sp=0.8",
        "--stage",
        "external",
        "--by",
        "sex",
        "--lang",
        "ru",
        *reports,
    )
    assert done.stdout.startswith("Внешнее тестирование не пройдено: из-за «checklist»")
    assert "0,964" in (tmp_path / "r.html").read_text("utf-8")
    protocol = docx.Document(tmp_path / "r.docx")
    assert len(protocol.inline_shapes) == 3
    assert any("Подписи" in paragraph.text for paragraph in protocol.paragraphs)


def test_rounding_never_contradicts_the_verdict(capsys):
    result = evaluate_counts(16_999, 3_799, 3_001, 16_201, Claims(declared={"sensitivity": 0.85}))
    print_report(accuracy_report(result), "en")
    shown = capsys.readouterr().out
    assert "0.850 " not in shown and "0.810 (" not in shown
    assert shown.count("0.84995") + shown.count("0.8499 ") + shown.count("0.8499,") == 3


def test_a_narrow_interval_is_not_rounded_to_nothing(capsys):
    print_report(accuracy_report(evaluate_counts(10**8, 10**7, 1, 9 * 10**7)), "en")
    shown = capsys.readouterr().out
    assert "0.99999999 (" in shown and "0.900–0.900" not in shown


def test_a_caller_adds_sections_and_a_notebook_escapes_names():
    result = evaluate_counts(9, 1, 1, 9, name="<b>")
    titles = [
        section.title
        for section in accuracy_report(result, sections=[Section("Leakage", [Paragraph("None.")])]).sections
    ]
    assert titles[-2:] == ["Leakage", "Method"]
    assert "&lt;b&gt;" in result._repr_html_() and "0.900 (0.596–0.982)" in result._repr_html_()


def test_claims_by_algorithm():
    assert parse_thresholds(["0.5", "B=0,7"], ["a", "b"]) == {"a": 0.5, "b": 0.7}
    assert parse_thresholds(["1", "2"], ["a", "b"]) == {"a": 1, "b": 2}
    assert parse_limits(["b:Se=90%", "sensitivity=0.8", "a:auc=0.7"], "b", ["a", "b"]) == {"sensitivity": 0.9}
    for thresholds in (["1", "2", "3"], ["c=1"], ["a=1", "a=2"], ["half"]):
        with pytest.raises(InputError):
            parse_thresholds(thresholds, ["a", "b"])
    with pytest.raises(InputError, match="not being evaluated"):
        evaluate_accuracy(str(SCORES), "plaque", "model_v1", claims={"model_v2": Claims(threshold=0.5)})
