import json
import unicodedata
from functools import partial

import numpy as np
import pandas as pd
import polars as pl
import pytest

from konsilium import InputError
from konsilium.panel.answers import list_raters
from konsilium.tables.ranked_lists import split_cell
from tests.panel.studies import EXPERTS, evaluate, long_table, random_study, skilled_study

STUDY = {
    rater: {case: [f"болезнь {name}, острая" for name in names] for case, names in answers.items()}
    for rater, answers in random_study(7, cases=20, seen=0.8).items()
}
LONG = long_table(STUDY)


def findings(source, **options):
    result = evaluate(source, **options)
    return result.models, result.experts, result.pairs


def wide(write):
    cells = {
        rater: [write(answers[c]) if c in answers else None for c in range(20)] for rater, answers in STUDY.items()
    }
    return {"Случай": range(20), **cells}


@pytest.mark.parametrize(
    "write",
    [
        list,
        json.dumps,
        repr,
        lambda names: str(np.array(names)),
        lambda names: repr(tuple(names)) if names else "-",
        lambda names: "[" + "; ".join(names) + "]",
        lambda names: "; ".join(names) or "—",
        lambda names: "\n".join(f"- {name}" for name in names) or "-",
        lambda names: " ".join(f"{rank}) {name}" for rank, name in enumerate(names, 1)) or "-",
    ],
)
def test_a_wide_table_equals_the_long_one(write):
    assert findings(pl.DataFrame(wide(write))) == findings(LONG)


def test_other_shapes_of_the_same_answers(tmp_path):
    for rater in ("m1", "m2"):
        LONG.filter(rater=rater).drop("rater").write_csv(tmp_path / f"{rater}.csv")
    listed = [(case, rater, "; ".join(names)) for rater in STUDY for case, names in STUDY[rater].items()]
    by_place = pl.DataFrame(
        {"case": case, "rater": rater} | {f"Диагноз {n}": (names[n - 1 :] or [None])[0] for n in range(1, 6)}
        for rater in STUDY
        for case, names in STUDY[rater].items()
    )
    expected = findings(LONG)
    for source in [
        LONG.drop("rank"),
        LONG.with_columns(pl.col("diagnosis").fill_null("NA"), error=pl.lit("NA")),
        LONG.with_columns(pl.col("rank") - 1).reverse(),
        LONG.rename({"case": "Случай", "rater": "Участник", "rank": "Ранг", "diagnosis": "Диагноз"}),
        pl.concat([LONG[:-9], LONG[-9:].with_columns(pl.col("rater").str.to_uppercase())]),
        pl.DataFrame(listed, schema=["case", "rater", "diagnosis"], orient="row"),
        pd.DataFrame(wide(list)),
        pl.DataFrame(wide(list)).with_columns(age=pl.col("Случай") + 30),
        by_place.rename({"Диагноз 1": "диагноз"}),
        by_place.select(reversed(by_place.columns)),
        [pl.DataFrame(wide(list)).drop("m1", "m2"), tmp_path / "m1.csv", tmp_path / "m2.csv"],
    ]:
        assert findings(source) == expected
    assert list_raters(LONG) == list(STUDY)


@pytest.mark.parametrize(
    ("cell", "items"),
    [
        ("Панкреатит, обострение", ["Панкреатит, обострение"]),
        ("ОРВИ (ринит; фарингит); грипп", ["ОРВИ (ринит; фарингит)", "грипп"]),
        ("ОРВИ (ринит (острый); фарингит) | грипп", ["ОРВИ (ринит (острый); фарингит)", "грипп"]),
        ("отит; серная пробка); лабиринтит (острый", ["отит", "серная пробка)", "лабиринтит (острый"]),
        ("1. ГБ 2 ст., риск 3, 2. ИБС", ["ГБ 2 ст., риск 3", "ИБС"]),
        ("1) Диабет (тип 2) впервые 2) Ожирение", ["Диабет (тип 2) впервые", "Ожирение"]),
        ("1. Диабет, тип 2. 2. Ожирение", ["Диабет, тип 2.", "Ожирение"]),
        ("1. J06.9\r\n2. ОРВИ; ринит", ["J06.9", "ОРВИ; ринит"]),
        ("ОРВИ; грипп\nпневмония", ["ОРВИ", "грипп", "пневмония"]),
    ],
)
def test_a_list_in_one_cell(cell, items):
    assert split_cell(cell) == items


def test_lists_with_commas_need_the_separator():
    table = pl.DataFrame({"case": [1], "e1": ["отит, грипп"], "e2": ["грипп, ангина"]})
    assert any("--separator" in note for note in evaluate(table, ["e1", "e2"]).notes)
    assert evaluate(table, ["e1", "e2"], separator=",").pairs[-1].recall.value == 1


def test_evident_comma_lists_are_not_scored_as_single_diagnoses():
    cells = ["отит, грипп", "грипп, ангина", "ангина, отит"]
    table = pl.DataFrame({"case": [1, 2, 3], "e1": cells, "e2": cells[::-1]})
    with pytest.raises(InputError, match="column «e1»: commas seem to divide"):
        evaluate(table, ["e1", "e2"])
    assert [evaluate(table, ["e1", "e2"], separator=mark).pairs[-1].recall.value for mark in ",;"] == [1, 1 / 3]
    qualified = pl.Series(["отит, слева", "грипп, тяжёлый", "ангина, рецидив"])
    assert evaluate(table.with_columns(e1=qualified, e2=qualified), ["e1", "e2"]).pairs[-1].recall.value == 1


def test_a_model_whose_ids_are_spelled_another_way_is_not_given_zero():
    as_floats = pl.when(rater="m1").then(pl.format("{}.0", "case")).otherwise(pl.col("case").cast(pl.String))
    with pytest.raises(InputError, match=r"«m1» has no case in common .* like «\d+\.0»"):
        evaluate(LONG.with_columns(case=as_floats))


def test_what_was_not_read_as_answers_is_named():
    table = pl.DataFrame(wide(list)).with_columns(age=50, m3=None, m4=pl.lit("подагра"))
    result = evaluate(table, judgements=pl.DataFrame({"a": ["отит"], "b": ["грипп"], "same": [None]}))
    notes = " ".join(result.notes)
    assert "passed over: age, m3." in notes
    assert "in common with any expert: m4." in notes
    assert "holds no votes" in notes
    assert result.passed is None


CLINIC = pl.DataFrame(
    {
        "case": range(6),
        "e1": ["грипп", "цистит", "мигрень", "подагра", "отит", "пневмония"],
        "e2": ["грипп", "цистит", "мигрень", "артроз", "отит", "бронхит"],
        "terse": ["influenza", "cystitis", "migraine", "gout", "otitis", "pneumonia"],
        "hopeless": ["глаукома", "псориаз", "глаукома", "псориаз", "Не могу ответить", "Не могу ответить"],
        "Комментарий врача": ["возможно, пневмония", None, None, None, None, None],
        "С чем пришёл": ["жар, ломота", "рези", "болит голова, тошнит", "болит палец", "стреляет в ухе", "кашель"],
        "Поток": ["очно", "по телефону"] * 3,
    }
)


def test_complaints_comments_and_subgroups_are_not_models():
    result = evaluate(CLINIC, ["e1", "e2"])
    assert {model.name for model in result.models} == {"terse", "hopeless"}
    assert "passed over: Комментарий врача, С чем пришёл, Поток." in result.notes[0]
    assert list_raters(CLINIC) == ["e1", "e2", "terse", "hopeless"]
    assert [model.name for model in evaluate(CLINIC, ["e1", "e2"], models=["Поток"]).models] == ["Поток"]


def test_a_release_that_writes_nonsense_fails_the_gate():
    table = CLINIC.select("case", "e1", "e2", old="e1", good="e1", broken=pl.lit("Internal server error"))
    assert evaluate(table, ["e1", "e2"], baseline="old").passed is False
    assert evaluate(table, ["e1", "e2"], baseline="old", candidates=["broken"]).passed is False


@pytest.mark.parametrize("cell", [None, "-", "[]"])
def test_a_release_that_names_nothing_does_not_slip_past_the_gate(cell):
    table = CLINIC.select("case", "e1", "e2", old="e1", good="e1", silent=pl.lit(cell, pl.String))
    with pytest.raises(InputError, match="«silent» is empty, and could be a release"):
        evaluate(table, ["e1", "e2"], baseline="old")
    assert evaluate(table, ["e1", "e2"], baseline="old", candidates=["good"]).passed is True


def test_a_model_is_kept_whatever_its_heading():
    table = CLINIC.select("case", "e1", "e2", pl.col("e1").alias("Текст GigaChat"))
    assert [model.name for model in evaluate(table, ["e1", "e2"]).models] == ["Текст GigaChat"]


def test_more_draws_than_memory_holds_are_refused():
    crowd = {f"e{number}": {1: ["грипп"]} for number in range(100)}
    with pytest.raises(InputError, match="Too many draws"):
        evaluate(crowd, resamples=20_000)


def test_a_blank_diagnosis_is_an_answer_and_a_missing_row_is_not():
    study = {
        "e1": {"007": ["грипп"], "7": ["грипп"], "8": ["грипп"]},
        "e2": {"007": ["грипп"], "7": []},
        "m": {"8": [], "9": []},
    }
    result = evaluate(study, ["e1", "e2"])
    assert (result.cases, result.pairs[0].cases, result.pairs[0].recall.value) == (3, 2, 0.5)
    assert any("no expert saw are left out (1): 9" in note for note in result.notes)


@pytest.mark.parametrize(
    ("source", "experts", "message"),
    [
        (LONG, ["e1", "e22"], "Did you mean «e2»"),
        (LONG, [], "Name the experts among: e1, e2"),
        (LONG.rename({"diagnosis": "diagnosys"}), EXPERTS, "Did you mean «diagnosys»"),
        (LONG.rename({"rater": "ratr"}), EXPERTS, "Did you mean «ratr»"),
        (LONG.rename({"rank": "rnk"}), EXPERTS, "Did you mean «rnk»"),
        (pl.concat([LONG, LONG]), EXPERTS, r"row \d+.*repeats an earlier one"),
        ([LONG, LONG.filter(rater="m1")], EXPERTS, "«m1» answers case «0» more than once"),
        (LONG.with_columns(pl.col("case").replace("3", None)), EXPERTS, r"row \d+, column «case».*empty"),
        (pl.DataFrame({"case": [1, 1], "e1": ["отит", "грипп"]}), ["e1"], "row 2.*stands twice"),
        (LONG.clear(), EXPERTS, "no answers"),
    ],
)
def test_bad_input_is_named(source, experts, message):
    with pytest.raises(InputError, match=message):
        evaluate(source, experts)


def test_a_model_given_part_of_the_cases_can_be_scored_on_those_alone():
    study = skilled_study({"whole": 0.7, "part": 0.7})
    study["part"] = {case: study["part"][case] if case else [] for case in range(50)}
    assert "cases with no answer (150 of 200) count as misses" in evaluate(study).rater("part").verdict.text
    assert "--common-cases" in evaluate(study).notes[-1]

    common = evaluate(study, common_cases=True)
    cut_by_hand = evaluate({rater: {case: lists[case] for case in range(50)} for rater, lists in study.items()})
    assert (common.cases, common.models, common.experts) == (50, cut_by_hand.models, cut_by_hand.experts)
    assert "left out (150): 50, 51" in common.notes[0]

    study["whole"] = {199: ["грипп"]}
    with pytest.raises(InputError, match="No case was given to every model"):
        evaluate(study, common_cases=True)


def test_letters_that_macos_writes_as_two_characters():
    table = pl.DataFrame({"случай": [1, 2], "Андрей": ["острый отит", "отёк"], "e2": ["острый отит", "отек"]})
    parted = table.with_columns(m=pl.col("Андрей").str.normalize("NFD")).rename(partial(unicodedata.normalize, "NFD"))
    assert evaluate(parted, ["Андрей", "e2"]).rater("m").score().rpad.value == 1


def test_a_rater_is_named_as_freely_as_a_column():
    result = evaluate(CLINIC.rename({"e1": "Doctor 1"}), ["doctor_1", "e2"])
    assert [expert.name for expert in result.experts] == ["Doctor 1", "e2"]


@pytest.mark.parametrize("numbers", [pl.col("rank").alias("№"), (1 / pl.col("rank")).alias("probability")])
def test_ranks_under_another_name_are_not_lost_in_shuffled_rows(numbers):
    table = LONG.with_columns(numbers).drop("rank")
    assert findings(table) == findings(LONG)
    with pytest.raises(InputError, match="order the diagnoses of a list otherwise than the rows do"):
        evaluate(table.sample(fraction=1, shuffle=True, seed=0))
