import io
import math
from dataclasses import replace

import docx
import lxml.html
import openpyxl
import pytest

from konsilium import Estimate, InputError
from konsilium.language import Phrase
from konsilium.provenance import Provenance
from konsilium.reports.document import Bullets, Fields, Figure, Grid, Paragraph, Report, Section, Verdict
from konsilium.reports.files import load_protocol, render_report, write_report
from konsilium.reports.protocol import LABELS, Protocol
from konsilium.reports.shown import show_grid
from konsilium.reports.terminal import print_report
from konsilium.workflows.examples import BUNDLED

MARKUP = '=HYPERLINK("x") <script>alert(1)</script> [red]$a^$[/red]'
GRID = Grid(
    [Phrase("Name", "Имя"), "Se"],
    [
        [MARKUP, Estimate(0.81234567, 0.7, 0.9, Phrase("Wilson", "Уилсон"))],
        ["b\x00\x1b", Estimate.undefined(Phrase("one class", "один класс"))],
        ["c", Estimate(math.inf, 3.0, math.inf, "Koopman")],
    ],
)
REPORT = Report(
    Phrase("Trial", "Испытание"),
    Verdict(Phrase("Passed", "Пройдено"), "good", [MARKUP]),
    [
        Section("Results: a/b", [GRID, Paragraph(MARKUP), Bullets([MARKUP]), Fields([(MARKUP, 3)])], in_terminal=True),
        Section("Plot", [Figure(MARKUP, lambda canvas, language: canvas.subplots().set_title(MARKUP))]),
    ],
    Provenance({"answers.csv": "ab" * 32}, {"confidence": 0.95}, seed=7),
    for_signing=True,
)
FILLED = dict.fromkeys(LABELS, "x") | {"started": "1.2.2025", "finished": "2025-02-03", "date": "04.02.2025"}
FILLED["testers"] = [{"name": "N", "position": "P", "qualification": "Q"}]


def word_document(protocol=None, report=REPORT):
    return docx.Document(io.BytesIO(render_report(report, ".docx", "ru", protocol)))


def test_each_number_names_its_method_or_reason():
    shown = show_grid(GRID, "ru")
    assert [(row[1].text, row[1].interval) for row in shown.rows] == [
        ("0,812", "(0,700–0,900)¹"),
        ("— ²", ""),
        ("∞", "(3,000–∞)³"),
    ]
    assert shown.notes == ["¹ Уилсон", "² один класс", "³ Koopman"]


def test_the_page_is_self_contained_and_keeps_markup_as_text():
    content = render_report(REPORT, ".html", "en")
    page = lxml.html.fromstring(content)
    assert not page.xpath("//script | //link")
    assert [source[:5] for source in page.xpath("//@src")] == ["data:"]
    text = page.body.text_content()
    assert text.count(MARKUP) == 6
    assert text.index("Passed") < text.index("Results") < text.index("ab" * 32)
    assert content == render_report(REPORT, ".html", "en")


def test_the_workbook_has_unrounded_numbers_and_no_formula():
    book = openpyxl.load_workbook(io.BytesIO(render_report(REPORT, ".xlsx", "en")))
    assert (MARKUP, 0.81234567, 0.7, 0.9, "Wilson") in list(book.worksheets[1].values)
    assert not [cell for sheet in book for row in sheet for cell in row if cell.data_type == "f"]


def test_the_terminal_shows_markup_and_obeys_none(capsys):
    print_report(REPORT, "en")
    shown = capsys.readouterr().out
    assert shown.startswith("Passed")
    assert shown.count(MARKUP) == 5
    assert "\x1b" not in shown


@pytest.mark.parametrize("empty", [*LABELS, "testers"])
def test_one_empty_field_makes_a_draft(empty):
    protocol = Protocol(**{name: value for name, value in FILLED.items() if name != empty})
    header = word_document(protocol, replace(REPORT, sections=[])).sections[0].header
    assert "ЧЕРНОВИК" in header.paragraphs[0].text


def test_a_full_protocol_is_ready_to_sign():
    document = word_document(Protocol(**FILLED))
    assert not document.sections[0].header.paragraphs[0].text
    assert [paragraph.text for paragraph in document.paragraphs[:3]] == ["Протокол № x. Испытание", "Пройдено", MARKUP]
    assert document.tables[0].cell(2, 1).text == "01.02.2025"
    assert [cell.text for cell in document.tables[-1].rows[1].cells][:2] == ["P", "N"]


def test_the_bundled_protocol_is_an_empty_form():
    assert "ЧЕРНОВИК" in word_document(load_protocol(BUNDLED / "protocol.toml")).sections[0].header.paragraphs[0].text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('numbr = "1"', "numbr: unknown setting"),
        ("started = 2025-02-02\nfinished = 2025-02-01", "must follow one another"),
        ('date = "01/02/2025"', "date: "),
        ("number = №1", "not valid TOML"),
    ],
)
def test_a_faulty_protocol_file_is_explained(tmp_path, content, message):
    (tmp_path / "p.toml").write_text(content, "utf-8")
    with pytest.raises(InputError, match=message):
        write_report(REPORT, tmp_path / "r.docx", protocol=tmp_path / "p.toml")


def test_an_unknown_format_is_refused(tmp_path):
    with pytest.raises(InputError, match="html"):
        write_report(REPORT, tmp_path / "r.pdf")


def test_a_table_wider_than_the_screen_breaks_no_number(capsys):
    estimates = [Estimate(0.5 + n / 1000, 0.4, 0.6 + n / 1000, "Wilson") for n in range(30)]
    grid = Grid(["Metric", *(f"model_{n}" for n in range(30))], [["Sensitivity", *estimates]])
    print_report(Report("", None, [Section("", [grid], in_terminal=True)]), "en")
    shown = capsys.readouterr().out
    assert all(f"0.5{n:02}" in shown and f"(0.400–0.6{n:02})" in shown for n in range(30))


def test_signatures_share_a_page_with_the_conclusion():
    paragraphs = word_document().paragraphs
    start, end = (next(n for n, p in enumerate(paragraphs) if p.text.endswith(s)) for s in ("Заключение", "Подписи"))
    assert end - start == 3
    assert all(paragraph.paragraph_format.keep_with_next for paragraph in paragraphs[start:end])


def test_dates_in_a_page_do_not_wrap():
    report = Report("t", None, [Section("s", [Grid(["a"], [["<b> 2025-02-03 to 2025-03-01"]])])])
    [cell] = lxml.html.fromstring(render_report(report, ".html", "en")).xpath("//td")
    assert [span.text for span in cell.find_class("date")] == ["2025-02-03", "2025-03-01"]
    assert cell.text_content() == "<b> 2025-02-03 to 2025-03-01"
