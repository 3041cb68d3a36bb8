import json

import pandas as pd
import polars as pl
import pytest

from konsilium import InputError
from konsilium.panel.answers import list_raters
from konsilium.panel.cells import split_cell
from tests.panel.studies import EXPERTS, evaluate, long_table, random_study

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
    expected = findings(LONG)
    for source in [
        LONG.drop("rank"),
        LONG.with_columns(pl.col("diagnosis").fill_null("NA"), error=pl.lit("NA")),
        LONG.with_columns(pl.col("rank") - 1).reverse(),
        LONG.rename({"case": "Случай", "rater": "Участник", "rank": "Ранг", "diagnosis": "Диагноз"}),
        pl.concat([LONG[:-9], LONG[-9:].with_columns(pl.col("rater").str.to_uppercase())]),
        pl.DataFrame(listed, schema=["case", "rater", "diagnosis"], orient="row"),
        pd.DataFrame(wide(list)),
        [pl.DataFrame(wide(list)).drop("m1", "m2"), tmp_path / "m1.csv", tmp_path / "m2.csv"],
    ]:
        assert findings(source) == expected
    assert list_raters(LONG) == list(STUDY)


@pytest.mark.parametrize(
    ("cell", "items"),
    [
        ("Панкреатит, обострение", ["Панкреатит, обострение"]),
        ("ОРВИ (ринит; фарингит); грипп", ["ОРВИ (ринит; фарингит)", "грипп"]),
        ("1. ГБ 2 ст., риск 3, 2. ИБС", ["ГБ 2 ст., риск 3", "ИБС"]),
        ("1) Диабет (тип 2) впервые 2) Ожирение", ["Диабет (тип 2) впервые", "Ожирение"]),
        ("1. Диабет, тип 2. 2. Ожирение", ["Диабет, тип 2.", "Ожирение"]),
        ("1. J06.9\r\n2. ОРВИ; ринит", ["J06.9", "ОРВИ; ринит"]),
    ],
)
def test_a_list_in_one_cell(cell, items):
    assert split_cell(cell) == items


def test_lists_with_commas_need_the_separator():
    table = pl.DataFrame({"case": [1], "e1": ["отит, грипп"], "e2": ["грипп, ангина"]})
    assert any("--separator" in note for note in evaluate(table, ["e1", "e2"]).notes)
    assert evaluate(table, ["e1", "e2"], separator=",").pairs[-1].recall.value == 1


def test_a_blank_diagnosis_is_an_answer_and_a_missing_row_is_not():
    study = {
        "e1": {"007": ["грипп"], "7": ["грипп"], "8": ["грипп"]},
        "e2": {"007": ["грипп"], "7": []},
        "m": {"9": []},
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
