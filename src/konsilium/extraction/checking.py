"""Holds rules to their own examples and to the names they refer to."""

from collections.abc import Callable, Iterator

from konsilium.errors import InputError, suggest
from konsilium.extraction.feature import FLAGGED, Feature
from konsilium.extraction.rules import FindingRule, MeasurementRule, RuleFile
from konsilium.language import Phrase


def check_references(file: RuleFile, rules: RuleFile, origin: str) -> None:
    sections = [*rules.sections, "none"]
    references: list[tuple[str, str | None, list[str]]] = []
    for name, finding in file.findings.items():
        references += [(name, section, sections) for section in [*finding.sections, *finding.phrases_in]]
        references.append((name, finding.head, list(rules.heads)))
    for name, measurement in file.measurements.items():
        references += [(name, section, sections) for section in measurement.sections]
        references.append((name, measurement.second, list(rules.measurements)))
        references.append((name, measurement.specimen, list(rules.specimens)))
        references += [(name, unit or None, list(rules.units)) for unit in measurement.units]
    for name, reference, known in references:
        if reference is not None and reference not in known:
            unknown = Phrase("{}: {}: «{}» is not defined. {}", "{}: {}: «{}» не определено. {}")
            raise InputError(unknown.format(origin, name, reference, suggest(reference, known)))


def failed_examples(file: RuleFile, extract: Callable[[str], list[Feature]]) -> Iterator[Phrase]:
    """An example gives the values that its text must yield; for a finding, `present`, `absent` or `possible`."""
    rules: dict[str, FindingRule | MeasurementRule] = {**file.findings, **file.measurements}
    for name, rule in rules.items():
        for text, answer in rule.examples.items():
            expected = answer if isinstance(answer, list) else [answer]
            found = [
                feature.flag or (feature.assertion if feature.type == "binary" else feature.value)
                for feature in extract(text)
                if feature.feature.removesuffix(FLAGGED) == name and feature.start is not None
            ]
            if found != expected:
                failed = Phrase("{}: «{}» should give {} but gives {}", "{}: «{}» должно дать {}, а даёт {}")
                yield failed.format(name, text, expected, found)
