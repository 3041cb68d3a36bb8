"""Section 7 of the standard, for a table of answers."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from konsilium.accuracy.answers import Answers, DiagnosisAnswers
from konsilium.accuracy.columns import read_cases, read_main_diagnoses, read_ranked, read_refusals, read_scores, shrink
from konsilium.accuracy.evaluation import Evaluation, evaluate_answers
from konsilium.accuracy.labels import read_truth
from konsilium.accuracy.settings import Claims, Settings
from konsilium.errors import InputError, suggest
from konsilium.language import Phrase
from konsilium.tables.reader import TableSource, read_table
from konsilium.tables.table import Table


def evaluate_accuracy(
    source: TableSource,
    truth: str,
    scores: str | Sequence[str] = (),
    *,
    diagnoses: str | Sequence[str] = (),
    claims: Claims | Mapping[str, Claims] | None = None,
    settings: Settings | None = None,
    positive: str | None = None,
    negative: str | Sequence[str] = (),
    refused: str | Sequence[str] = (),
    by: str | Sequence[str] = (),
    patient: str | None = None,
    case_id: str | None = None,
    sheet: str | None = None,
) -> Evaluation:
    """Judge the algorithms whose answers stand in the columns `scores`, or `diagnoses`, against the column `truth`.

    `claims` is one set for all the algorithms, or a set by column. `refused` holds the labels that mark a refusal.
    """
    scores, diagnoses, negative, refused, by = map(_listed, (scores, diagnoses, negative, refused, by))
    if bool(scores) == bool(diagnoses):
        raise InputError(
            Phrase(
                "Name the columns of answers: either --score (scores, or yes and no) or --diagnosis.",
                "Укажите столбцы с ответами: либо --score (оценки или «да» и «нет»), либо --diagnosis.",
            )
        )
    needed = [truth, *scores, *diagnoses, *by, *filter(None, (patient, case_id))]
    table = read_table(source, needed, sheet, shrink=lambda piece: shrink(piece, needed, scores))
    truth, columns = table.column(truth), [table.column(column) for column in (*scores, *diagnoses)]
    table.require_rows()
    if truth in columns:
        message = Phrase(
            "«{}» cannot be both the reference and an answer.", "«{}» не может быть и эталоном, и ответом."
        )
        raise InputError(message.format(truth))
    stated = _claims_by_column(table, columns, claims or Claims())
    answers: Sequence[Answers | DiagnosisAnswers]
    if scores:
        answers = _scored(table, truth, stated, None if positive is None else str(positive), negative, refused)
    elif positive is None and not negative:
        answers = _diagnosed(table, truth, stated, refused)
    else:
        raise InputError(Phrase("--positive goes with --score only.", "--positive применяется только со --score."))
    cases, inputs = read_cases(table, case_id, patient, by), {str(table.name): table.sha256}
    del table  # its text takes more memory than the whole evaluation
    evaluation = evaluate_answers(answers, settings, cases, inputs)
    reading = {"truth": truth, "positive": positive, "negative": negative, "refused": refused, "by": by}
    reading |= {"patient": patient, "id": case_id, "sheet": sheet}
    recorded = {name: value for name, value in reading.items() if value} | dict(evaluation.provenance.settings)
    return replace(evaluation, provenance=replace(evaluation.provenance, settings=recorded))


def _listed(given: str | Sequence[str]) -> list[str]:
    return [given] if isinstance(given, str) else list(map(str, given))


def _claims_by_column(
    table: Table, columns: list[str], claims: Claims | Mapping[str, Claims]
) -> list[tuple[str, Claims]]:
    if isinstance(claims, Claims):
        return [(column, claims) for column in columns]
    given = {table.find(name) or name: own for name, own in claims.items()}
    for name in given.keys() - columns:
        message = Phrase("Claims name «{}», which is not being evaluated. {}", "Алгоритм «{}» не оценивается. {}")
        raise InputError(message.format(name, suggest(name, columns)))
    return [(column, given.get(column, Claims())) for column in columns]


def _scored(
    table: Table,
    truth: str,
    stated: list[tuple[str, Claims]],
    positive: str | None,
    negative: Sequence[str],
    refused: Sequence[str],
) -> list[Answers]:
    reference, labels = read_truth(table, truth, positive, negative)
    refusals = [read_refusals(table, column, refused) for column, _ in stated]
    read = [read_scores(table, name, labels, own, False) for (name, _), own in zip(stated, refusals, strict=True)]
    # A threshold shared with a column of scores is meant for that column, and not for the yes and no beside it.
    taken = {claims.threshold for (_, claims), (_, labelled) in zip(stated, read, strict=True) if not labelled}
    answers = []
    for (column, claims), own, (values, labelled) in zip(stated, refusals, read, strict=True):
        if labelled and claims.threshold is not None:
            if claims.threshold not in taken:
                values, labelled = read_scores(table, column, labels, own, True)
            claims = replace(claims, threshold=None) if labelled else claims
        answers.append(Answers(column, reference, values, claims, own))
    return answers


def _diagnosed(
    table: Table, truth: str, stated: list[tuple[str, Claims]], refused: Sequence[str]
) -> list[DiagnosisAnswers]:
    main = read_main_diagnoses(table, truth)
    return [
        DiagnosisAnswers(name, main, read_ranked(table, name, main), claims, read_refusals(table, name, refused))
        for name, claims in stated
    ]
