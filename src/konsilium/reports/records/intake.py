"""What `ingest`, `process`, `verify` and `deidentify` did."""

from typing import TYPE_CHECKING

from konsilium.language import Phrase
from konsilium.records.identifiers.kinds import TITLES
from konsilium.reports.document import Block, Fields, Grid, Report, Section, Tone, Verdict

if TYPE_CHECKING:
    from konsilium.records.deidentification import Deidentification
    from konsilium.records.intake import IntakeResult
    from konsilium.records.verification import Verification

MOST_IN_TERMINAL = 30
_ID = Phrase("Record", "Запись")
_REASON = Phrase("Reason", "Причина")
_SEAL = Phrase("Seal: {}", "Печать: {}")


def _listing(title: str, header: list[str], rows: list[list[str]], whole: bool) -> list[Section]:
    more = Phrase("{:,} more; --json or --report lists all.", "Ещё {:,}; полный список дают --json и --report.")
    cut = not whole and len(rows) > MOST_IN_TERMINAL
    grid = Grid(header, rows[:MOST_IN_TERMINAL], note=more.format(len(rows) - MOST_IN_TERMINAL)) if cut else None
    return [Section(title, [grid or Grid(header, rows)], in_terminal=True)] if rows else []


def intake_report(result: "IntakeResult", whole: bool = True) -> Report:
    headline = Phrase(
        "Accepted {:,}, already stored {:,}, rejected {:,}", "Принято: {:,}, уже было: {:,}, отклонено: {:,}"
    ).format(result.accepted, result.duplicates, len(result.rejected))
    details = []
    if result.corrected:
        corrected = Phrase("New versions of stored records: {:,}.", "Новых версий сохранённых записей: {:,}.")
        details.append(corrected.format(result.corrected))
    if result.skipped:
        listed = ", ".join(f"{kind} {count}" for kind, count in sorted(result.skipped.items()))
        details.append(Phrase("Not records, left out: {}.", "Не являются записями и пропущены: {}.").format(listed))
    if result.accepted or result.duplicates:
        details.append(_SEAL.format(result.seal))
    verdict = Verdict(headline, "warning" if result.rejected else "good", details)
    rows = [[rejection.id or "", rejection.place, rejection.reason] for rejection in result.rejected]
    sections = _listing(Phrase("Rejected", "Отклонены"), [_ID, Phrase("Place", "Место"), _REASON], rows, whole)
    return Report(Phrase("Intake", "Приём записей"), verdict, sections)


def verification_report(result: "Verification", whole: bool = True) -> Report:
    if result.intact:
        headline = Phrase(
            "Every record is as it was received ({:,} in all)", "Все записи ({:,}) сохранены без изменений"
        )
        advice = Phrase(
            "Keep the seal outside the database. `verify --seal` then also exposes rewritten seals.",
            "Храните печать вне базы: с ней `verify --seal` обнаружит и подмену самих печатей.",
        )
        details = [_SEAL.format(result.seal), *([] if result.anchored else [advice])]
        verdict = Verdict(headline.format(result.records), "good", details)
    else:
        verdict = Verdict(Phrase("The records were tampered with", "Целостность записей нарушена"), "bad")
    rows = [[str(fault.number or ""), fault.id or "", fault.reason] for fault in result.faults]
    sections = _listing(Phrase("Found", "Обнаружено"), [Phrase("No.", "№"), _ID, _REASON], rows, whole)
    return Report(Phrase("Integrity of the records", "Целостность записей"), verdict, sections)


def deidentification_report(result: "Deidentification") -> Report:
    headline = Phrase("Files written: {:,}; not read: {:,}", "Записано файлов: {:,}; не прочитано: {:,}")
    details = [
        Phrase(
            "No search finds every identifier: read a sample before the copies leave your organisation.",
            "Никакой поиск не находит всё: прочитайте выборку, прежде чем передавать копии.",
        )
    ]
    if result.skipped:
        skipped = Phrase("Files of other kinds, not copied: {:,}.", "Файлов других видов, не скопировано: {:,}.")
        details.append(skipped.format(result.skipped))
    counts: list[Block] = [Fields([(TITLES[kind], count) for kind, count in result.masked.items()])]
    sections = [Section(Phrase("Masked", "Скрыто"), counts, in_terminal=True)] if result.masked else []
    failed = [list(failure) for failure in result.failed]
    sections += _listing(Phrase("Not read", "Не прочитаны"), [Phrase("File", "Файл"), _REASON], failed, whole=False)
    tone: Tone = "warning" if result.failed else "good"
    verdict = Verdict(headline.format(len(result.written), len(result.failed)), tone, details)
    return Report(Phrase("De-identification", "Обезличивание"), verdict, sections)
