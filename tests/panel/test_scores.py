from itertools import combinations
from statistics import mean, variance

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from konsilium import InputError
from tests.panel.studies import (
    EXPERTS,
    NeighbourMatcher,
    evaluate,
    long_table,
    pair_scores,
    random_study,
    relative_scores,
    skilled_study,
)


def neighbours(a, b):
    return abs(int(a) - int(b)) <= 1


@settings(max_examples=20)
@given(seed=st.integers(0, 10**6), seen=st.sampled_from([1.0, 0.6]), k=st.integers(1, 4))
def test_every_figure_equals_the_formulas_written_out(seed, seen, k):
    study = random_study(seed, seen=seen)
    result = evaluate(study, k=k, hardness=[0.3], matcher=NeighbourMatcher())
    for rater in (*result.models, *result.experts):
        assert len(rater.scores) == 3 * k
        for score in rater.scores:
            expected = relative_scores(study, EXPERTS, rater.name, score.k, score.hardness, neighbours)
            assert [score.rpad.value, score.rrad.value] == pytest.approx(expected)
    assert len(result.pairs) == 10 * k
    for pair in result.pairs:
        expected = pair_scores(study, EXPERTS, pair.a, pair.b, pair.k, neighbours)
        assert (pair.precision.value, pair.recall.value) == pytest.approx(expected)
    among = [pair_scores(study, EXPERTS, a, b, k, neighbours)[1] for a, b in combinations(EXPERTS, 2)]
    [spread] = [spread for spread in result.spreads if (spread.among, spread.k) == ("experts", k)]
    assert spread.recall.value == pytest.approx(variance(among))


@pytest.mark.parametrize("name", ["m1", "e2"])
def test_hits_and_unshared_diagnoses_look_at_all_other_experts(name):
    study = random_study(3, cases=60, seen=0.7, diagnoses=25)
    rater = evaluate(study, matcher=NeighbourMatcher()).rater(name)
    others = [study[expert] for expert in EXPERTS if expert != name]
    cases = [c for c in range(60) if any(c in other for other in others) and (name == "m1" or c in study[name])]

    def named(diagnosis, case, k):
        return any(neighbours(diagnosis, theirs) for other in others for theirs in other.get(case, [])[:k])

    lists = {case: study[name].get(case, []) for case in cases}
    for k in (1, 2, 3):
        assert rater.hits[k - 1].value == pytest.approx(mean(any(named(d, c, k) for d in lists[c][:k]) for c in cases))
        alone = [not named(lists[case][k - 1], case, 3) for case in cases if len(lists[case]) >= k]
        assert rater.lists.unshared[k - 1].value == pytest.approx(mean(alone))
    if name == "m1":
        lone = [str(c) for c in cases if lists[c] and not any(named(d, c, 3) for d in lists[c][:3])]
        assert [found.case for found in rater.lone_cases] == lone != []


def test_avey_equals_the_independent_implementation(corpora):
    result = evaluate(corpora / "avey/answers.csv", ["doctor_1", "doctor_2", "doctor_3"])
    expected = pl.read_csv(corpora / "avey/expected.csv").rows()
    assert result.cases == 400 and len(expected) == sum(len(model.scores) for model in result.models)
    for model, k, hardness, rpad, rrad in expected:
        score = result.rater(model).score(k, hardness)
        assert (score.rpad.value, score.rrad.value) == pytest.approx((rpad, rrad), abs=1e-6)


def test_a_greedy_choice_would_fall_short():
    result = evaluate({"e1": {1: ["2", "0"]}, "e2": {1: ["1", "3"]}}, ["e1", "e2"], k=2, matcher=NeighbourMatcher())
    assert result.pairs[-1].precision.value == 2 / 4


def test_repeating_a_diagnosis_gains_only_when_all_pairs_count():
    study = {expert: {1: ["грипп", expert]} for expert in EXPERTS} | {"m": {1: ["Грипп", " грипп", "ГРИПП"]}}
    assert evaluate(study).rater("m").score().rpad.value == pytest.approx(1)
    assert evaluate(study, overlap="pairs").rater("m").score().rpad.value == pytest.approx(3)


def test_a_repeated_diagnosis_keeps_its_rank():
    study = {expert: {1: ["грипп"]} for expert in EXPERTS} | {"m": {1: ["отит", "отит", "грипп"]}}
    assert [hit.value for hit in evaluate(study).rater("m").hits] == [0, 0, 1]


def test_the_matcher_hears_of_each_pair_once():
    matcher = NeighbourMatcher()
    result = evaluate(random_study(1, cases=50), matcher=matcher)
    assert len({frozenset(pair) for pair in matcher.asked}) == len(matcher.asked) == result.matching.pairs
    assert result.matching.unrecognised == ("0",)


def test_numbers_depend_on_the_seed_but_not_on_row_order_or_other_models():
    table = long_table(random_study(2, cases=40))
    scores = evaluate(table).rater("m1").scores
    assert evaluate(table.sample(fraction=1, shuffle=True, seed=1)).rater("m1").scores == scores
    assert evaluate(table, models=["m1"]).rater("m1").scores == scores
    assert evaluate(table, seed=1).rater("m1").scores != scores


def test_subgroups_equal_studies_of_their_own_cases():
    table = long_table(random_study(4, cases=40))
    cases = pl.DataFrame({"case": range(39), "Dialogue": ["human", "Model", "model "] * 13})
    groups = evaluate(table, by="dialogue", cases=cases).subgroups
    assert [(group.value, group.cases) for group in groups] == [(None, 1), ("Model", 26), ("human", 13)]
    alone = evaluate(table.filter(pl.col("case").cast(int).is_in(range(0, 39, 3))))
    assert all(model.scores == alone.rater(model.name).scores for model in groups[2].models)


def test_a_subgroup_column_must_describe_the_case():
    with pytest.raises(InputError, match=r"row \d+.*must describe the case"):
        evaluate(skilled_study({"m": 0.5}), by=["rater"])


@pytest.mark.parametrize("options", [{"k": 0}, {"k": 21}, {"hardness": [1.5]}, {"confidence": 95}, {"resamples": 5}])
def test_settings_out_of_range_are_refused(options):
    with pytest.raises(InputError, match="from"):
        evaluate(random_study(1), **options)


def test_too_large_a_study_is_refused_before_matching():
    with pytest.raises(InputError, match="Too large"):
        evaluate(random_study(1, cases=1, raters=[*EXPERTS, *map(str, range(100))]))
