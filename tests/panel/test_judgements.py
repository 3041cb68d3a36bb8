import polars as pl
import pytest

from konsilium import InputError
from konsilium.panel.doubts import write_doubtful
from konsilium.tables.reader import read_table
from konsilium.tables.writer import write_table
from tests.panel.studies import EXPERTS, NeighbourMatcher, evaluate, random_study, relative_scores

STUDY = random_study(5, cases=40, diagnoses=14)
UNSURE = (1.0, 0.7, 0.3)


def votes(*rows):
    return pl.DataFrame(rows, schema=["a", "b", "same"], orient="row")


def values(score):
    return [score.rpad.value, score.rrad.value]


def test_doubtful_pairs_are_counted_each_way():
    model = evaluate(STUDY, matcher=NeighbourMatcher(UNSURE)).rater("m1")
    for score, reach in [(model.doubtful.as_different, 0), (model.score(), 1), (model.doubtful.as_same, 2)]:
        expected = relative_scores(STUDY, EXPERTS, "m1", 3, 1, lambda a, b, reach=reach: abs(int(a) - int(b)) <= reach)
        assert values(score) == pytest.approx(expected)


def test_the_stated_effect_is_what_the_other_decision_does():
    before = evaluate(STUDY, matcher=NeighbourMatcher(UNSURE))
    assert {abs(int(pair.a) - int(pair.b)) for pair in before.matching.doubtful} == {1, 2}
    for pair in before.matching.doubtful[::4]:
        after = evaluate(
            STUDY, matcher=NeighbourMatcher(UNSURE), judgements=votes((pair.b, pair.a, pair.probability < 0.5))
        )
        new, old = (values(result.rater(pair.model).score()) for result in (after, before))
        assert pytest.approx(pair.effect) in [new[0] - old[0], new[1] - old[1]]
        assert (after.matching.judged, after.matching.overruled) == (1, 1)
        assert len(after.matching.doubtful) == len(before.matching.doubtful) - 1


def hanging_study():
    """The model's verdict hangs on whether 10 is 12; that 50 might be 52 matters in one case."""
    experts = {
        expert: {case: ["10" if case % 4 != n else f"{n + 1}00"] for case in range(80)}
        for n, expert in enumerate(EXPERTS)
    }
    study = experts | {"m": {case: ["12"] for case in range(80)}}
    study["e1"][0], study["m"][0] = ["50"], ["52"]
    return study


def test_the_verdict_says_when_it_depends_on_them_and_the_deciding_pair_comes_first():
    result = evaluate(hanging_study(), matcher=NeighbourMatcher(UNSURE))
    verdict = result.rater("m").verdict
    assert verdict.precision == "below" and verdict.depends_on_doubtful and "doubtful" in verdict.text
    assert [(pair.a, pair.b, pair.cases) for pair in result.matching.doubtful] == [("10", "12", 79), ("50", "52", 1)]


@pytest.mark.parametrize(
    ("judgements", "standing", "depends"),
    [
        (votes(("10", "12", "да"), ("12", "10", "да"), ("10", "12", "нет")), "above", False),
        (votes(("10", "12", "no"), ("10", "12", None)), "below", False),
        (votes(("10", "12", "1"), ("10", "12", "0")), "below", True),
        (pl.DataFrame({"A": ["10"], "B": ["12"], "same_1": [0], "Same 2": [1], "same_3": [1]}), "above", False),
    ],
)
def test_the_majority_has_the_last_word(judgements, standing, depends):
    verdict = evaluate(hanging_study(), matcher=NeighbourMatcher(UNSURE), judgements=judgements).rater("m").verdict
    assert (verdict.precision, verdict.depends_on_doubtful) == (standing, depends)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_the_table_comes_back_filled_in_and_is_then_never_overwritten(tmp_path, suffix):
    study = {"e1": {1: ["=грипп"]}, "e2": {1: ["- ОРВИ, 1"]}}
    tie = votes(("=Грипп", "- орви,  1", 1), ("=грипп", "- ОРВИ, 1", 0))
    result, path = evaluate(study, ["e1", "e2"], judgements=tie), tmp_path / f"pairs{suffix}"
    write_doubtful(result, path)
    write_doubtful(result, path)
    write_table(read_table(path).frame.with_columns(same=pl.lit("да")), path)
    assert evaluate(study, ["e1", "e2"], judgements=path).pairs[0].recall.value == 1
    with pytest.raises(InputError, match="overwritten"):
        write_doubtful(result, path)


def test_votes_that_cannot_be_used_are_reported():
    assert any("not used (1)" in note for note in evaluate(STUDY, judgements=votes(("отит", "грипп", 1))).notes)
    with pytest.raises(InputError, match="neither yes nor no"):
        evaluate(STUDY, judgements=votes(("1", "2", "может быть")))
