"""The one way in which a command shows its result."""

import functools
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from konsilium.cli.output import note, print_json
from konsilium.language import Language, Phrase, default_language, translate

if TYPE_CHECKING:
    from konsilium.reports.document import Report


class Output:
    """Make it before the work starts, so that a wrong file name or protocol is refused at once."""

    def __init__(
        self,
        as_json: bool = False,
        reports: Sequence[Path] | None = None,
        language: Language | None = None,
        protocol: Path | None = None,
    ) -> None:
        from konsilium.reports.files import load_protocol, report_suffix

        self.as_json, self.reports, self.language = as_json, reports or [], language or default_language()
        self.protocol = load_protocol(protocol)
        for path in self.reports:
            report_suffix(path)

    def show(self, describe: Callable[[], "Report"], to_json: Callable[[], object]) -> None:
        """Write the report files, then print: a reader that closes the pipe early must not cost the files."""
        from konsilium.reports.files import write_report

        report = functools.cache(describe)
        for path in self.reports:
            write_report(report(), path, self.language, self.protocol)
        if self.as_json:
            print_json(to_json())
        else:
            from konsilium.reports.terminal import print_report

            print_report(report(), self.language)
        for path in self.reports:
            self.note(Phrase("Wrote {}", "Записан файл {}").format(path))

    def note(self, message: str) -> None:
        note(translate(message, self.language))
