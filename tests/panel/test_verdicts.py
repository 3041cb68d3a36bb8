import polars as pl
import pytest

from konsilium import InputError
from tests.panel.studies import EXPERTS, evaluate, long_table, skilled_study

STUDY = skilled_study({"strong": 1.0, "equal": 0.7, "weak": 0.3})


def with_failure(rater, retried=False):
    table = long_table(STUDY)
    if not retried:
        table = table.filter((pl.col("case") != "7") | (pl.col("rater") != rater))
    return pl.concat([pl.DataFrame({"case": ["7"], "rater": [rater], "error": ["timeout"]}), table], how="diagonal")


def test_the_verdict_follows_the_interval():
    result = evaluate(STUDY)
    assert [(model.name, model.verdict.precision, model.verdict.recall) for model in result.models] == [
        ("strong", "above", "above"),
        ("equal", "not_shown", "not_shown"),
        ("weak", "below", "below"),
    ]
    assert "not shown" in result.rater("equal").verdict.text
    assert "не доказано" in result.rater("equal").verdict.text.ru


def test_a_lead_that_comes_from_long_lists_is_pointed_out():
    verdict = evaluate(STUDY | {"long": {case: ["отит", "грипп"] for case in range(200)}}).rater("long").verdict
    assert verdict.precision == "above" and "first diagnosis" in verdict.text


def test_a_skipped_case_is_a_miss_and_shows_in_the_coverage():
    result = evaluate(STUDY | {"half": {case: ["грипп"] for case in range(100)}})
    half = result.rater("half")
    assert half.lists.coverage == 0.5 and half.hits[0].value <= 0.5 and not half.verdict.provisional
    assert any("«half» has no answer for 100" in note for note in result.notes)


def test_a_failed_call_makes_the_verdict_provisional_until_it_is_retried():
    model = evaluate(with_failure("strong")).rater("strong")
    assert model.verdict.provisional and "provisional" in model.verdict.text and model.lists.failed == 1
    assert evaluate(with_failure("strong", retried=True)).rater("strong") == evaluate(STUDY).rater("strong")


@pytest.mark.parametrize(
    ("study", "experts", "reason"),
    [
        (STUDY, ["e1"], "no two experts"),
        (skilled_study(dict.fromkeys(EXPERTS, 0) | {"strong": 1}), EXPERTS, "never agree"),
        ({"e1": {1: ["грипп"]}, "e2": {2: ["грипп"]}, "strong": {1: ["грипп"]}}, ["e1", "e2"], "no two experts"),
        (skilled_study({"strong": 1}, cases=4), EXPERTS, "at least 5 cases"),
    ],
)
def test_a_panel_that_cannot_judge_gives_a_reason(study, experts, reason):
    model = evaluate(study, experts).rater("strong")
    assert model.score().rpad.low is None and reason in model.score().rpad.reason
    assert model.verdict.precision == "undefined" and reason in model.verdict.text


def test_one_pair_that_never_agrees_spoils_only_hardness_zero():
    model = evaluate(skilled_study({"e3": 0, "m": 0.7})).rater("m")
    assert "never agree" in model.score(hardness=0).rpad.reason
    assert model.score(hardness=0.5).rpad.low > 0


@pytest.mark.parametrize(
    ("candidate", "baseline", "margin", "passed"),
    [
        ("weak", "equal", None, False),
        ("strong", "equal", None, True),
        ("twin", "equal", None, True),
        ("twin", "equal", 0.05, True),
        ("slipped", "equal", None, True),
        ("slipped", "equal", 0.01, False),
        ("weak", "equal", 0.9, True),
    ],
)
def test_the_gate(candidate, baseline, margin, passed):
    study = STUDY | {"twin": STUDY["equal"], "slipped": STUDY["equal"] | {0: [], 1: []}}
    assert evaluate(study, baseline=baseline, candidates=[candidate], margin=margin).passed is passed


def test_the_gate_does_not_pass_on_failed_calls_or_without_a_panel():
    assert not evaluate(with_failure("equal"), baseline="equal", candidates=["strong"]).passed
    assert not evaluate(STUDY, ["e1"], baseline="equal", candidates=["strong"]).passed


@pytest.mark.parametrize(
    "options", [{"baseline": "e1"}, {"margin": 0.1}, {"baseline": "weak", "models": ["weak"]}, {"baseline": "wek"}]
)
def test_a_gate_that_would_check_nothing_is_refused(options):
    with pytest.raises(InputError):
        evaluate(STUDY, **options)


def test_a_model_that_passes_the_strict_test_is_fit_to_join():
    model = evaluate(skilled_study({"e3": 0, "m": 1})).rater("m")
    assert model.score(hardness=0).rpad.low is None
    assert model.verdict.precision == model.verdict.lenient_precision == "above"
