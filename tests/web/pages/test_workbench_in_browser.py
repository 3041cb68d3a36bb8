import io
import re

import docx
import openpyxl
from playwright.sync_api import expect

from konsilium.algorithms.registry import load_algorithm
from konsilium.algorithms.trial_results import record_trial
from konsilium.records.intake import ingest
from konsilium.reports.protocol import LABELS
from konsilium.stats.estimate import Estimate
from tests.browsers import link_for
from tests.web.pages.forms import EXAMPLES

MARKUP = "=1+1<img src=x onerror=alert(1)>"
TABLET = 768
expect.set_options(timeout=30_000)


def press(page, name):
    with page.expect_navigation():
        page.locator("main").locator("a, button").filter(has_text=name).first.click()


def download(page, suffix):
    with page.expect_download() as started:
        page.click(f"a[href$='report.{suffix}']")
    return io.BytesIO(started.value.path().read_bytes())


def running_head(document):
    return " ".join(paragraph.text for paragraph in document.sections[0].header.paragraphs)


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_from_a_spreadsheet_to_a_protocol(server, visit, tmp_path):
    rows = ["да;0,9"] * 18 + ["да;0,3"] * 2 + ["нет;0,1"] * 19 + ["нет;0,7"]
    (tmp_path / "ответы.csv").write_text("\n".join([f"болен;{MARKUP}", *rows]), "cp1251")
    page = visit(link_for(server, "analyst"), width=TABLET)
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    press(page, "Evaluate")
    page.set_input_files("[name=files]", tmp_path / "ответы.csv")
    expect(page.locator("output")).to_have_text("ответы.csv")
    press(page, "Next")
    expect(page.locator(".preview th")).to_have_text(["болен", MARKUP])
    page.select_option("[name=truth]", "болен")
    page.locator("[name=answers]").last.check()
    for name, value in {"threshold": "0,5", "declared_sensitivity": "85%", "declared_specificity": "0.85"}.items():
        page.fill(f"[name={name}]", value)
    page.fill("[name=title]", MARKUP)
    assert fits(page)
    press(page, "Make the report")
    expect(page.locator("article tr", has_text="Sensitivity").first).to_contain_text("0.900 (0.699–0.972)")
    expect(page.locator("main > h1")).to_have_text(MARKUP)
    assert fits(page) and not page.locator("img[src=x]").count()
    assert page.locator("article img").first.evaluate("image => image.naturalWidth") > 0
    assert "DRAFT" in running_head(docx.Document(download(page, "docx")))

    press(page, "The protocol's facts")
    for name in LABELS:
        page.fill(f"[name={name}]", "2026-03-05" if name in ("date", "started", "finished") else MARKUP)
    for name in ("name", "position", "qualification"):
        page.locator(f"[name=tester_{name}]").first.fill("Иванова")
    page.fill("[name=started]", "2026-04-01")
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("Check the dates")
    page.fill("[name=started]", "2026-03-01")
    press(page, "Save")
    expect(page.locator(".badge")).to_have_text("ready to sign")
    protocol = docx.Document(download(page, "docx"))
    cells = {cell.text for table in protocol.tables for row in table.rows for cell in row.cells}
    assert {MARKUP, "Иванова"} <= cells and "DRAFT" not in running_head(protocol) and protocol.inline_shapes
    book = openpyxl.load_workbook(download(page, "xlsx"))
    assert {cell.data_type for sheet in book for row in sheet for cell in row if cell.value == MARKUP} == {"s"}

    page.get_by_role("link", name="Русский").click()
    expect(page.locator("article tr", has_text="Чувствительность").first).to_contain_text("0,900 (0,699–0,972)")
    press(page, "Изменить настройки")
    page.fill("[name=threshold]", "0,2")
    press(page, "Получить отчёт")
    page.wait_for_selector("article.report")
    page.goto(f"{server.url}/runs")
    for box in page.locator("[name=run]").all():
        box.check()
    press(page, "Сравнить отмеченные")
    expect(page.locator(".verdict")).to_contain_text("по одним и тем же файлам")
    expect(page.locator("article table").first.locator("td:nth-child(6)")).to_contain_text(["0,900", "1,000"])
    assert all(url.startswith((server.url, "data:")) for url in requested)


def test_a_value_leads_to_its_sentence(server, visit):
    ingest([EXAMPLES / "algorithms_notes.csv", EXAMPLES / "records_notes.csv"], server.database)
    algorithm = load_algorithm("cha2ds2-vasc")
    values = {"ppv": Estimate(0.41, 0.3, 0.5, "Wilson"), "npv": Estimate(0.97, 0.9, 0.99, "Wilson")}
    facts = {"stage": "external", "threshold": algorithm.threshold, "prevalence": 0.1, "cases": 300, "passed": True}
    record_trial(server.database, algorithm, trial="plan", **values, **facts)
    page = visit(link_for(server, "clinician"), "ru", TABLET)
    page.keyboard.type("нет такого\n")
    expect(page.get_by_role("alert")).to_contain_text("Нет ни одной записи")
    press(page, "A-1")
    expect(page.locator(".advice").first).to_contain_text(re.compile("ПЦПР.*(0,41|41).*ПЦОР.*(0,97|97)"))

    page.goto(f"{server.url}/patients/profile?patient=p1")
    pressure = page.locator("tr", has_text="Систолическое АД")
    expect(pressure.get_by_role("link")).to_have_text(["140 мм рт. ст."])
    expect(pressure.locator("circle")).to_have_count(2)
    assert fits(page)
    pressure.locator("summary").press("Enter")
    pressure.get_by_role("link", name="165").press("Enter")
    expect(page.locator("#source")).to_contain_text("АД 165/100")
    expect(page.locator("#source")).not_to_contain_text("Курит")
    page.goto(f"{server.url}/patients/profile?patient=p1&on=2024-02-01")
    expect(pressure.get_by_role("link")).to_have_text(["165 мм рт. ст."])

    page.goto(f"{server.url}/patients/note")
    page.fill("textarea", f"{MARKUP}\nКашля нет. Пульс 72.")
    press(page, "Найти признаки")
    expect(page.locator("p.text")).to_contain_text(MARKUP)
    expect(page.locator("tr", has_text="Кашель")).to_contain_text("отрицается")
    expect(page.locator("p.text mark").last).to_have_text("Пульс 72")


def test_the_administrator_gives_and_withdraws_access(server, visit):
    page = visit(link_for(server, "administrator"))
    page.on("dialog", lambda dialog: dialog.accept())
    press(page, "Access")
    page.fill("[name=name]", MARKUP)
    press(page, "Make a personal link")
    analyst = visit(page.input_value(".secret input"))
    press(analyst, "Quality")
    expect(analyst.locator(".empty")).to_contain_text("No records have come in")

    press(page, "Tokens for programs")
    page.fill("[name=name]", "Поликлиника")
    press(page, "Make a token")
    headers = {"Authorization": f"Bearer {page.input_value('.secret input')}"}
    record = {"id": "1", "patient": "p", "date": "2025-01-10", "sex": "ж", "age": 50, "text": "Пульс 70."}
    assert server.client().post("/api/records", json=[record], headers=headers).is_success
    analyst.reload()
    expect(analyst.locator("article")).to_contain_text("Поликлиника")
    press(analyst, "Process and check them all")
    expect(analyst.locator("a[href$='report.docx']")).to_be_visible()

    press(page, "People")
    expect(page.locator("tr", has_text=MARKUP)).to_have_count(1)
    press(page, "Withdraw")
    analyst.reload()
    expect(analyst.locator("h1")).to_have_text("Sign in with your link")
