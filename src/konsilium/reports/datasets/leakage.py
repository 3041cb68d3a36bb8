"""The leakage check in a report."""

from konsilium.datasets.leakage.results import KIND_NAMES, Leakage
from konsilium.language import Phrase, join_phrases
from konsilium.reports.document import Block, Bullets, Cell, Grid, Marked, Paragraph, Report, Section, Tone, Verdict

LISTED = 20
_TITLE = Phrase("Leakage (6.2.10–6.2.11)", "Утечка данных (6.2.10–6.2.11)")
_NOT_CHECKED = Phrase(
    "Not checked: no training set, internal test set or fingerprint was given.",
    "Не проверялась: не переданы ни обучающий набор, ни набор внутреннего тестирования, ни их отпечатки.",
)


def leakage_report(leakage: Leakage) -> Report:
    title = Phrase("Leakage check: {}", "Проверка на утечку данных: {}").format(leakage.name)
    section = Section(Phrase("What was compared", "Что сравнивалось"), _findings(leakage), in_terminal=True)
    return Report(title, Verdict(leakage.conclusion, _tone(leakage)), [section], leakage.provenance)


def leakage_section(leakage: Leakage | None) -> Section:
    if leakage is None:
        return Section(_TITLE, [Paragraph(_NOT_CHECKED, "warning")])
    return Section(_TITLE, [Paragraph(leakage.conclusion, _tone(leakage)), *_findings(leakage)])


def _tone(leakage: Leakage) -> Tone:
    return "bad" if leakage.leaks else "good" if leakage.complete and not leakage.reviews else "warning"


def _findings(leakage: Leakage) -> list[Block]:
    header = [Phrase("Earlier set", "Прежний набор"), Phrase("Cases", "Случаев")]
    header += [Phrase("Looked for", "Что искали"), Phrase("Leaks", "Утечек")]
    rows: list[list[Cell]] = []
    for source in leakage.sources:
        kinds = join_phrases(", ", [KIND_NAMES[kind] for kind in source.kinds])
        found = sum(leak.source == source.name for leak in leakage.leaks)
        looked = kinds or Marked(Phrase("nothing", "ничего"), "warning")
        rows.append([source.name, source.cases, looked, Marked(found, "bad" if found else "plain")])
    blocks: list[Block] = [Grid(header, rows)]
    if leakage.leaks:
        header = [Phrase("Case", "Случай"), Phrase("Leak", "Утечка"), header[0]]
        header += [Phrase("Its case", "Случай в нём"), Phrase("Similarity", "Сходство")]
        listed = [[each.id, KIND_NAMES[each.kind], *each[2:]] for each in leakage.leaks[:LISTED]]
        more = Phrase(
            "The first {} of {:,}. `konsilium dataset check --leaks FILE` lists them all.",
            "Первые {} из {:,}. Полный список даёт `konsilium dataset check --leaks ФАЙЛ`.",
        ).format(LISTED, len(leakage.leaks))
        blocks.append(Grid(header, listed, note=more if len(leakage.leaks) > LISTED else "", digits=2))
    remarks = [*leakage.reviews, *leakage.notes]
    return blocks + [Bullets(remarks)] * bool(remarks)
