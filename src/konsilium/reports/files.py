"""A report as a file."""

from pathlib import Path
from typing import TYPE_CHECKING

from konsilium.errors import InputError
from konsilium.language import Language, Phrase, default_language
from konsilium.provenance import Provenance, file_sha256
from konsilium.reports.document import Report

if TYPE_CHECKING:
    from konsilium.reports.protocol import Protocol

MEDIA_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


def report_suffix(path: str | Path) -> str:
    """The format that a file's name asks for; call it before long work."""
    if (suffix := Path(path).suffix.lower()) not in MEDIA_TYPES:
        message = Phrase(
            "{}: end a report's name with .html, .docx or .xlsx.",
            "{}: имя отчёта должно оканчиваться на .html, .docx или .xlsx.",
        )
        raise InputError(message.format(path))
    return suffix


def render_report(report: Report, suffix: str, language: Language, protocol: "Protocol | None" = None) -> bytes:
    """A report for signing is a protocol in DOCX always, and in the other formats when its facts are given."""
    if report.for_signing and (protocol or suffix == ".docx"):
        from konsilium.reports.protocol import Protocol, as_protocol

        report = as_protocol(report, protocol or Protocol())
    if suffix == ".docx":
        from konsilium.reports.docx import render_docx

        return render_docx(report, language)
    if suffix == ".xlsx":
        from konsilium.reports.xlsx import render_xlsx

        return render_xlsx(report, language)
    from konsilium.reports.html import render_html

    return render_html(report, language).encode()


def load_protocol(source: "str | Path | Protocol | None") -> "Protocol | None":
    if not isinstance(source, str | Path):
        return source
    from konsilium.descriptions import read_description
    from konsilium.reports.protocol import Protocol

    return read_description(source, Protocol)


def refuse_to_overwrite(path: Path, made_from: Provenance | None) -> None:
    """A result never takes the place of a file that it was made from."""
    if made_from and path.is_file() and file_sha256(path) in made_from.inputs.values():
        message = Phrase(
            "{} holds the input data and would be overwritten. Name a new file.",
            "В файле {} лежат исходные данные, и они были бы стёрты. Укажите новый файл.",
        )
        raise InputError(message.format(path))


def write_report(
    report: Report, path: str | Path, language: Language | None = None, protocol: "str | Path | Protocol | None" = None
) -> None:
    """Write HTML, DOCX or XLSX, as the suffix says. `protocol` may be the path of a TOML file."""
    path = Path(path)
    refuse_to_overwrite(path, report.provenance)
    content = render_report(report, report_suffix(path), language or default_language(), load_protocol(protocol))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
