"""A whole study in Chromium, on a real `konsilium serve` that is killed halfway."""

import json
import re
import subprocess
from contextlib import contextmanager

import docx
import openpyxl
from playwright.sync_api import expect

from konsilium.matching.votes import read_votes
from konsilium.tables.reader import read_table
from konsilium.web.pages.studies.inviting import issue_link
from konsilium.workflows.studies.members import Duty, add_members
from konsilium.workflows.studies.study import create_study
from tests.chat_server import ChatServer
from tests.servers import running
from tests.studies.sample import CASES, DOCTORS, FORMULA, LISTS, MARKUP, MODEL, case_named_by, long_table

expect.set_options(timeout=60_000)


@contextmanager
def serving(executable, db, port=0):
    """The port, and on the first start the administrator's link."""
    words = [executable, "serve", "--db", db, "--port", str(port), "--access-log", db.with_suffix(".log")]
    with subprocess.Popen(words, stderr=subprocess.PIPE, encoding="utf-8") as server:
        try:
            wanted = r"http://127.0.0.1:(\d+)" + ("" if port else r"/enter/\S+")
            found = next(found for line in server.stderr if (found := re.search(wanted, line)))
            yield int(found[1]), found[0]
        finally:
            server.kill()


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name, exact=True)).first.click()


def download(page, ending, folder):
    with page.expect_download() as started:
        page.locator(f'a[href$="{ending}"]').first.click()
    started.value.save_as(folder / ending)
    return folder / ending


def write_diagnoses(page, place):
    """By keyboard alone, up to the last Enter."""
    diagnoses = LISTS[case_named_by(page.locator(".case").inner_text())][place]
    expect(page.locator("[name=diagnosis]").first).to_be_focused()
    for diagnosis in diagnoses:
        page.keyboard.insert_text(diagnosis)
        page.keyboard.press("Enter")
    if not diagnoses:
        page.locator("[name=none]").focus()


def answer(page, place, count):
    for _ in range(count):
        write_diagnoses(page, place)
        with page.expect_navigation():
            page.keyboard.press("Enter")


def set_up(analyst, folder):
    CASES.write_csv(folder / "upload.csv")
    MODEL.write_csv(folder / "model.csv")
    press(analyst, "Studies")
    analyst.get_by_label("Title").fill("Pilot")
    press(analyst, "Create the study")
    analyst.locator("[type=file]").set_input_files(folder / "upload.csv")
    analyst.get_by_label("age: Subgroups").check()
    press(analyst, "Add the cases")
    press(analyst, "Models")
    analyst.locator("[type=file]").set_input_files(folder / "model.csv")
    press(analyst, "Add the answers")
    press(analyst, "People")
    analyst.get_by_label("Names").fill("\n".join(DOCTORS))
    press(analyst, "Make the links")
    return [analyst.locator("#links").get_by_label(name).input_value() for name in DOCTORS]


def cells(document):
    return [[cell.text for cell in row.cells] for table in docx.Document(document).tables for row in table.rows]


def test_a_whole_study(executable, run, visit, tmp_path):
    with serving(executable, tmp_path / "k.db") as (port, link):
        analyst = visit(link)
        links = set_up(analyst, tmp_path)
        doctors = [visit(link, "ru", 820) for link in links]
        for place, page in enumerate(doctors):
            answer(page, place, 2)
        assert doctors[0].locator("[name=diagnosis]:not([autocomplete=off]), datalist").count() == 0

    first = doctors[0]
    write_diagnoses(first, 0)
    first.keyboard.press("Enter")
    expect(first.get_by_role("alert")).to_contain_text("Нет связи с сервером")

    with serving(executable, tmp_path / "k.db", port):
        with first.expect_navigation():
            first.keyboard.press("Enter")
        doctors[1] = visit(links[1], "ru")
        expect(doctors[1].locator("h1")).to_have_text("Случай 3 из 6")
        for place, page in enumerate(doctors):
            answer(page, place, 3 if page is first else 4)
        press(first, "Мои ответы: сохранено 6")
        assert MARKUP in first.locator("main").inner_text()
        assert first.locator("main img, main b, main i").count() == 0

        press(analyst, "Progress and report")
        press(analyst, "Send pairs")
        assert "Pairs sent" in analyst.locator("main").inner_text()
        judged = {}
        for place, page in enumerate(doctors):
            page.goto(f"http://127.0.0.1:{port}/")
            assert "Вы ответили на все случаи" in page.locator("main").inner_text()
            press(page, "Сравнить пары")
            while pair := tuple(page.locator(".pair p").all_inner_texts()):
                same = place == 0 or len(pair[0]) % 2 == place % 2 == 1
                judged.setdefault(pair, []).append(int(same))
                with page.expect_navigation():
                    page.keyboard.press("1" if same else "2")
        assert {len(votes) for votes in judged.values()} == {3}

        analyst.reload()
        answers, votes, cases = (
            download(analyst, f"{name}.csv", tmp_path) for name in ("answers", "judgements", "cases")
        )
        workbook = download(analyst, "answers.xlsx", tmp_path)
        press(analyst, "Make the report")
        report = analyst.locator("article.report").text_content()
        assert MARKUP in report
        assert analyst.locator("img[src=x]").count() == 0
        document, sheets = (download(analyst, f"report.{suffix}", tmp_path) for suffix in ("docx", "xlsx"))
        result = analyst.request.get(analyst.url + "/result.json").json()

    # The command, on tables made here from what was typed and pressed.
    long_table(dict(zip([*DOCTORS, "secret-model"], range(4), strict=True))).write_csv(tmp_path / "typed.csv")
    pressed = [{"a": a, "b": b, "same": vote} for (a, b), own in judged.items() for vote in own]
    (tmp_path / "pressed.jsonl").write_text("\n".join(map(json.dumps, pressed)))
    assert read_votes([read_table(votes)]) == read_votes([read_table(tmp_path / "pressed.jsonl")])
    options = [word for name in DOCTORS for word in ("--expert", name)] + ["--by", "age", "--json"]
    typed = run("panel", "typed.csv", "--judgements", "pressed.jsonl", "--cases", "upload.csv", *options, cwd=tmp_path)
    assert json.loads(typed.stdout) | {"provenance": None} == result | {"provenance": None}
    assert result["matching"]["judged"] == len(judged)

    done = run("panel", answers, "--judgements", votes, "--cases", cases, *options, "--report", tmp_path / "cli.docx")
    assert json.loads(done.stdout) == result
    ours = cells(document)
    assert [row for row in cells(tmp_path / "cli.docx") if row not in ours] == []

    words = "\n".join(
        [*map(str, (cell for row in ours for cell in row)), *(p.text for p in docx.Document(document).paragraphs)]
    )
    assert MARKUP in words
    assert FORMULA in words
    for path in (workbook, sheets):
        filled = [cell for sheet in openpyxl.load_workbook(path) for row in sheet for cell in row if cell.value]
        assert not [cell for cell in filled if cell.data_type == "f" or cell.hyperlink]
        assert all(any(text in str(cell.value) for cell in filled) for text in (MARKUP, FORMULA))


def test_dialogues_in_the_browser(visit, tmp_path):
    with (
        ChatServer(lambda _: "<b>Давно</b> болит?") as model,
        running(tmp_path / "k.db", dialogue_model=model.model()) as server,
    ):
        study = create_study(server.database, "Диалоги")

        def enter(duty):
            [member] = add_members(server.database, study, [duty.value], duty)
            return visit(server.url + issue_link(server.database, member))

        def say(page, text):
            page.get_by_label("Your message").fill(text)
            with page.expect_navigation():
                page.keyboard.press("Enter")

        doctor, with_doctor, with_model = map(enter, [Duty.INTERVIEWER, Duty.DOCTORS_VOLUNTEER, Duty.MODELS_VOLUNTEER])
        for volunteer in (with_doctor, with_model):
            volunteer.get_by_label("I understand").check()
            press(volunteer, "Begin a dialogue")
            say(volunteer, "Болит ухо, пишите на ivan@example.org")
            expect(volunteer.get_by_role("log")).to_contain_text("Personal details were masked")
        expect(with_model.get_by_role("log")).to_contain_text("<b>Давно</b> болит?")
        press(doctor, "Take the next one")
        assert "example.org" not in doctor.content()
        with_doctor.get_by_label("Your message").fill("half typed")
        say(doctor, "Какое ухо?")
        expect(with_doctor.get_by_role("log")).to_contain_text("Какое ухо?")
        expect(with_doctor.get_by_label("Your message")).to_have_value("half typed")
        doctor.on("dialog", lambda question: question.accept())
        press(doctor, "Finish and keep")
        expect(with_doctor.get_by_role("status")).to_contain_text("Dialogues saved: 1")
