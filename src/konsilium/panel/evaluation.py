"""Compare models with a panel of doctors, after AIRI's "How to Evaluate Medical AI"."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from itertools import combinations
from pathlib import Path

from konsilium.errors import InputError
from konsilium.language import Phrase
from konsilium.matching.loading import load_matcher
from konsilium.matching.matcher import SAME_AT, Matcher
from konsilium.matching.votes import VOTE_HEADERS, read_votes
from konsilium.panel.answers import Answers, Sources, collect_answers, find_rater, read_tables
from konsilium.panel.comparisons import compare_diagnoses
from konsilium.panel.layouts import CASE, HEADERS, Layout
from konsilium.panel.notes import model_notes, reading_notes, study_notes
from konsilium.panel.results import Matching, PanelResult
from konsilium.panel.settings import LENIENT, STRICT, Overlap, Settings
from konsilium.panel.study import Study
from konsilium.panel.subgroups import group_cases
from konsilium.progress import Progress, no_progress
from konsilium.provenance import Provenance, file_sha256
from konsilium.tables.table import Table


def evaluate_panel(
    answers: Sources,
    experts: Sequence[str],
    *,
    models: Sequence[str] = (),
    common_cases: bool = False,
    k: int = 3,
    hardness: Iterable[float] = (0.5,),
    overlap: Overlap = "one-to-one",
    matcher: str | Path | Matcher = "builtin",
    vocabulary: Sequence[str | Path] = (),
    judgements: Sources = (),
    by: Sequence[str] = (),
    cases: Sources = (),
    baseline: str | None = None,
    candidates: Sequence[str] = (),
    margin: float | None = None,
    separator: str | None = None,
    confidence: float = 0.95,
    resamples: int = 2000,
    seed: int = 0,
    progress: Progress = no_progress,
) -> PanelResult:
    """RPAD and RRAD of each model, for every k up to the given one.

    `answers` is a table or several, long (case, rater, rank, diagnosis) or wide (a column per rater). Raters other
    than `experts` are models, unless `models` names some. Hardness 0 and 1 are always scored, for the verdict.
    A case with no answer is a model's miss, unless `common_cases` leaves it out for everyone.
    `judgements` holds people's votes on pairs (a, b, same). `by` names columns of the answers or of `cases`.
    With a `baseline`, the `candidates` (by default all other models) must not be worse; see `PanelResult.passed`.
    """
    levels = tuple(sorted({LENIENT, STRICT, *map(float, hardness)}))
    settings = Settings(k, levels, overlap, confidence, resamples, seed)
    experts, models, by, candidates = ([x] if isinstance(x, str) else x for x in (experts, models, by, candidates))
    tables = read_tables(answers, [*HEADERS, *experts])
    case_tables, vote_tables = read_tables(cases, [*CASE, *by]), read_tables(judgements, VOTE_HEADERS)
    named = [*experts, *models, *candidates, *filter(None, [baseline])]
    layout = Layout(named, by, separator, gated=baseline is not None and not (models or candidates))
    lists = collect_answers(tables, experts, models, settings, layout, common_cases)
    releases = _releases(lists, baseline, candidates, margin)
    groups = {column: group_cases(tables + case_tables, column, lists.cases) for column in by}
    votes = read_votes(vote_tables)

    vocabulary_files = [Path(file) for file in vocabulary]
    judge = load_matcher(matcher, vocabulary_files)
    comparisons = compare_diagnoses(lists, judge, votes, progress)
    study = Study(comparisons, settings)
    scored = tuple(map(study.model, study.ranking))
    notes = (*reading_notes(tables, layout, bool(vote_tables) and not votes), *study_notes(comparisons))
    overruled = comparisons.judged & (comparisons.same != (comparisons.probability >= SAME_AT))
    chosen = {
        "experts": ", ".join(lists.raters[: lists.expert_count]),
        "models": ", ".join(models),
        "common_cases": common_cases,
        **{name: value for name, value in asdict(settings).items() if name != "seed"},
        "matcher": judge.name,
        "by": ", ".join(by),
        "baseline": baseline,
        "candidates": ", ".join(candidates),
        "margin": margin,
        "separator": separator,
    }
    return PanelResult(
        cases=len(lists.cases),
        settings=settings,
        models=scored,
        experts=tuple(map(study.rater, lists.experts)),
        pairs=tuple(study.scorer.pairs(settings.depths)),
        spreads=tuple(spread for depth in settings.depths for spread in study.scorer.spreads(depth, study.ranking)),
        differences=tuple(study.scorer.difference(a, b, k) for a, b in combinations(study.ranking, 2)),
        gate=tuple(study.gate(candidate, base, margin) for candidate, base in releases),
        subgroups=tuple(study.subgroup(column, *group) for column in by for group in groups[column].items()),
        matching=Matching(
            matcher=judge.name,
            diagnoses=len(lists.diagnoses),
            pairs=len(comparisons.same),
            judged=int(comparisons.judged.sum()),
            overruled=int(overruled.sum()),
            unrecognised=tuple(judge.unrecognised(lists.diagnoses)),
            doubtful=study.doubtful,
        ),
        notes=(*notes, *model_notes(scored)),
        provenance=Provenance(
            _hashes(tables + case_tables + vote_tables, vocabulary_files),
            {name: value for name, value in chosen.items() if value},
            seed,
        ),
    )


def _releases(
    answers: Answers, baseline: str | None, candidates: Sequence[str], margin: float | None
) -> list[tuple[int, int]]:
    """Each candidate with the baseline."""
    if baseline is None:
        if candidates or margin is not None:
            raise InputError(
                Phrase("--candidate and --margin need a --baseline.", "Для --candidate и --margin нужен --baseline.")
            )
        return []
    if margin is not None and not 0 < margin <= 1:
        raise InputError(
            Phrase("The margin must be above 0 and at most 1.", "Допуск должен быть больше 0 и не больше 1.")
        )
    base, *named = (answers.raters.index(find_rater(name, answers.raters)) for name in (baseline, *candidates))
    releases = [model for model in dict.fromkeys(named or answers.models) if model != base]
    if not releases or not {base, *releases} <= set(answers.models):
        raise InputError(
            Phrase(
                "The gate compares models: it needs a baseline and another model, and neither may be an expert.",
                "Проверка выпуска сравнивает модели: нужны базовая и ещё одна, и обе не должны быть экспертами.",
            )
        )
    return [(model, base) for model in releases]


def _hashes(tables: Sequence[Table], files: Sequence[Path]) -> Mapping[str, str]:
    """Inputs of one name, from different folders, are numbered."""
    named = [(table.name, table.sha256) for table in tables]
    named += [(file.name, file_sha256(file)) for file in files if file.is_file()]
    hashes: dict[str, str] = {}
    for number, (name, digest) in enumerate(named, start=1):
        hashes[f"{name} ({number})" if name in hashes else name] = digest
    return hashes
