import io
import json
import threading
from pathlib import Path

import docx
import openpyxl
import pytest
from sqlalchemy import update

from konsilium.reports.html import render_html
from konsilium.storage.workbench_tables import runs
from konsilium.workflows.runs import store
from konsilium.workflows.runs.freezing import thaw
from tests.algorithms.patients import add
from tests.browsers import signed_in
from tests.servers import running
from tests.trials.services import echo, serving, write_cases, write_plan
from tests.web.pages.forms import EXAMPLES, evaluate, finish, upload

SCORES = EXAMPLES / "metrics_scores.csv"
DECLARED = {"declared_sensitivity": "70%", "declared_specificity": "0,7"}
DECLARE = ["--declare", "sensitivity=0.7", "--declare", "specificity=0.7"]
TRIAL = {"system": "risk", "truth": "ill", "inputs": ["n", "x"], "threshold": "0,5", "stage": "external", **DECLARED}


@pytest.fixture
def client(server):
    return signed_in(server, "administrator")


def tables_of(document):
    return [[cell.text for row in table.rows for cell in row.cells] for table in docx.Document(document).tables]


def test_accuracy_equals_the_command(server, client, run, tmp_path):
    fields = {"truth": "plaque", "answers": ["model_v1", "model_v2"], "threshold": "0,4; 0,5", "by": "sex"}
    more = {"prevalence": "10%", "confidence": "0.99", "case_id": "id", "stage": "external", "floor_npv": "0.9"}
    address = evaluate(server, client, "accuracy", [SCORES], **fields, **more, **DECLARED)
    words = "--truth plaque --score model_v1 --score model_v2 --threshold 0.4 --threshold 0.5 --by sex --prevalence 0.1"
    words += " --confidence 0.99 --id id --stage external --floor npv=0.9 --json --report"
    printed = run("metrics", SCORES, *DECLARE, *words.split(), tmp_path / "command.docx").stdout
    assert client.get(f"{address}/result.json").json() == json.loads(printed)
    downloaded = io.BytesIO(client.get(f"{address}/report.docx").content)
    assert tables_of(downloaded) == tables_of(tmp_path / "command.docx")


def test_a_panel_equals_the_command(server, client, run):
    answers, votes = EXAMPLES / "panel_answers.csv", EXAMPLES / "panel_judgements.csv"
    experts = ["врач_1", "врач_2", "врач_3"]
    address = evaluate(server, client, "panel", [answers, votes], experts=experts, k="2", judgements=votes.name)
    printed = run("panel", answers, *(f"--expert={name}" for name in experts), "-k2", "--judgements", votes, "--json")
    assert client.get(f"{address}/result.json").json() == json.loads(printed.stdout)


def test_monitoring_equals_the_command(server, client, run):
    log, outcomes = EXAMPLES / "monitor_log.csv", EXAMPLES / "monitor_outcomes.csv"
    fields = {"outcomes": outcomes.name, "truth": "plaque", "threshold": "0.4", "inputs": "ldl", "period": "quarter"}
    address = evaluate(server, client, "monitoring", [log, outcomes], **fields, **DECLARED)
    words = ["--truth=plaque", "--threshold=0.4", "--input=ldl", "--period=quarter", "--json"]
    printed = run("monitor", log, "--outcomes", outcomes, *DECLARE, *words).stdout
    assert client.get(f"{address}/result.json").json() == json.loads(printed)
    assert address in client.get("/quality/monitoring").text


def test_a_restart_in_mid_trial_asks_no_case_twice(database, tmp_path, run, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    write_cases(tmp_path)
    midway, restarted = threading.Event(), threading.Event()

    def slow_down(handler, case, attempt):
        if len(handler.server.requests) > 10:
            midway.set()
            restarted.wait(0.5)
        echo(handler, case, attempt)

    with serving(slow_down) as system:
        with running(database) as server:
            client = signed_in(server, "administrator")
            client.post("/people/systems", data={"name": "risk", "address": system.url, "concurrency": "1"})
            address = client.post(upload(client, "trial", tmp_path / "cases.csv"), data=TRIAL).headers["Location"]
            assert midway.wait(60) and "<progress" in client.get(address).text
        restarted.set()
        with running(database) as server:
            client = signed_in(server, "analyst")
            assert "The replies so far are kept" in client.get(address).text
            finish(server, client.post(f"{address}/resume"))
            result = client.get(f"{address}/result.json").json()
        assert len(system.asked) == len(system.requests) == 60
        printed = run("trial", write_plan(tmp_path, system.url), "--out", tmp_path / "out", "--json").stdout
    assert result["algorithms"] == json.loads(printed)["algorithms"]


def test_a_run_that_died_with_the_server_says_so_and_resumes(server, client):
    settings = {"table": "a.csv", "columns": {"truth": "y", "scores": ["s"]}, "claims": {}, "settings": {}}
    run = store.add_run(server.database, "accuracy", "a", "Анна", settings, {"a.csv": b"y,s\n1,1\n0,0\n1,0\n"})
    assert "was interrupted" in client.get(f"/runs/{run}").text
    assert client.get(f"/runs/{run}/report.docx").status_code == 404
    finish(server, client.post(f"/runs/{run}/resume"))
    counts = client.get(f"/runs/{run}/result.json").json()["algorithms"][0]["confusion"]
    assert counts == {"tp": 1, "fp": 0, "fn": 1, "tn": 1}
    assert not any(Path(f"{server.db}-runs").iterdir())
    client.post(f"/runs/{run}/delete")
    assert client.get(f"/runs/{run}").status_code == 404 and not store.read_files(server.database, run, "input")


def test_a_vendor_answers_by_file_and_a_wrong_file_costs_nothing(server, client, tmp_path):
    write_cases(tmp_path)
    client.post("/people/systems", data={"name": "risk", "own": "file:.vendor-answers.xlsx"})
    address = evaluate(server, client, "trial", [tmp_path / "cases.csv"], **TRIAL)
    book = openpyxl.load_workbook(io.BytesIO(client.get(f"{address}/files/output/risk.xlsx").content))
    header, *rows = book.active.iter_rows()
    names = [cell.value for cell in header]
    assert "ill" not in names

    def send(content):
        finish(server, client.post(f"{address}/resume", files={"answers": ("ответы.xlsx", content)}))
        return client.get(address).text

    refusal = send(b"nothing,useful\n1,2\n")
    assert 'class="message bad"' in refusal and "risk.xlsx" in refusal
    for row in rows:
        row[names.index("score")].value = row[names.index("x")].value
    book.save(filled := io.BytesIO())
    assert 'class="report"' in send(filled.getvalue())
    assert client.get(f"{address}/result.json").json()["algorithms"][0]["answered"] == 60


def test_an_analyst_reaches_only_registered_systems_and_uploaded_files(server, client, tmp_path):
    write_cases(tmp_path)
    analyst = signed_in(server, "analyst")
    form = upload(analyst, "trial", tmp_path / "cases.csv")
    assert "Only the administrator can add one" in analyst.get(form).text
    with serving() as system:
        client.post("/people/systems", data={"name": "risk", "address": system.url})
        for change in ({"system": system.url}, {"table": str(SCORES)}, {"against": str(SCORES)}):
            assert analyst.post(form, data=TRIAL | change).status_code == 422
        assert not system.requests


@pytest.mark.parametrize(
    "fields",
    [
        {"address": "python:model.py:predict"},
        {"own": "file:cases.csv"},
        {"own": "algorithm:some/folder"},
        {"address": "https://system.invalid", "token_env": "HOME"},
        {"address": "https://system.invalid", "request": "{"},
        {"address": "https://system.invalid", "concurrency": "1,5"},
    ],
)
def test_the_register_takes_no_programs_files_or_other_secrets(client, fields):
    reply = client.post("/people/systems", data={"name": "risk", **fields})
    assert reply.status_code == 422 and "No systems yet" in reply.text


def test_bad_input_is_explained_in_the_forms_words(server, client, tmp_path):
    form = upload(client, "accuracy", SCORES)
    refused = client.post(form, data={"truth": "plaque", "answers": "model_v1", "declared_sensitivity": "85"})
    assert refused.status_code == 422 and "share from 0 to 1" in refused.text and 'value="85"' in refused.text
    failed = finish(server, client.post(form, data={"truth": "site", "answers": "model_v1"}))
    page = client.get(failed).text
    assert "row 2" in page and "«Label of the ill»" in page and "--positive" not in page
    for name, content in {"empty.csv": b"", "broken.xlsx": b"PK\x03\x04", "photo.png": b"\x89PNG\0\0\xff"}.items():
        (tmp_path / name).write_bytes(content)
        reply = client.get(upload(client, "accuracy", tmp_path / name))
        assert reply.status_code == 422 and name in reply.text


def test_a_sheet_is_chosen_and_a_title_is_skipped(server, client, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Пояснения"])
    sheet = book.create_sheet("Данные 2025")
    for row in [["Итоги испытаний"], [], ["Болен", "Ответ"], ["да", "да"], ["нет", "да"], ["нет", "нет"]]:
        sheet.append(row)
    book.save(tmp_path / "итоги #1.xlsx")
    form, table = upload(client, "accuracy", tmp_path / "итоги #1.xlsx"), "итоги _1.xlsx#Данные 2025"
    assert '<th scope="col">Болен</th>' in client.get(form, params={"table": table}).text
    address = finish(server, client.post(form, data={"table": table, "truth": "Болен", "answers": "Ответ"}))
    counts = client.get(f"{address}/result.json").json()["algorithms"][0]["confusion"]
    assert counts == {"tp": 1, "fp": 1, "fn": 0, "tn": 1}


def test_a_report_of_the_first_format_opens():
    frozen = (Path(__file__).with_name("data") / "report-format-1.json").read_bytes()
    page = render_html(thaw(frozen), "ru")
    assert all(part in page for part in ("Пройдено", "0,900", "(0,800–0,950)", "∞", "Примечание", "<li>один</li>"))


def test_a_newer_format_is_refused_plainly(server, client):
    run = store.add_run(server.database, "accuracy", "a", "Анна", {}, {})
    with server.database.write() as connection:
        connection.execute(update(runs).values(format=store.FORMAT + 1))
    assert "A newer release" in client.get(f"/runs/{run}").text
    assert client.get("/runs").status_code == 200


def test_a_report_names_fields_and_not_options(server, client):
    page = client.get(evaluate(server, client, "accuracy", [SCORES], truth="plaque", answers="model_v1", **DECLARED))
    assert "«Threshold»" in page.text and "--threshold" not in page.text


def test_the_quality_page_processes_what_is_pending(server, client):
    add(server.database, "АД 80/120.", "Жалобы на кашель.", process=False)
    page = client.get("/quality").text
    assert "Process and check them all" in page and "konsilium process" not in page
    result = client.get(finish(server, client.post("/quality")) + "/result.json").json()
    assert (result["records"], result["pending"], result["contradiction"]) == (2, 0, 1)
    assert "Keep as a report" in client.get("/quality").text
