import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from konsilium.algorithms.registry import list_algorithms, load_algorithm

ROW = {"age": 70, "sex": "female", "atrial_fibrillation": True, "heart_failure": False, "hypertension": True}
ROW |= {"diabetes": False, "stroke": False, "vascular_disease": False}
VASC = load_algorithm("CHA2DS2-VASc")


@pytest.mark.parametrize(
    "spelt",
    [
        {"age": " 70,0 ", "sex": "Ж", "hypertension": "Да", "stroke": "нет"},
        {"age": np.int64(70), "sex": "жен.", "hypertension": np.True_, "stroke": 0.0},
        {"age": np.float32(70), "sex": "F", "hypertension": 1, "stroke": "FALSE", "other": "ignored"},
    ],
)
def test_spelling_does_not_matter(spelt):
    assert VASC.run(ROW | spelt).reply() == VASC.run(ROW).reply() == {"score": 3}


@pytest.mark.parametrize(
    ("change", "kind"),
    [
        ({"atrial_fibrillation": "нет"}, "population"),
        ({"age": 17}, "population"),
        ({"mitral_stenosis_or_valve": 1}, "population"),
        ({"mitral_stenosis_or_valve": "maybe"}, "implausible"),
        ({"atrial_fibrillation": None}, "missing"),
        ({"stroke": ""}, "missing"),
        ({"stroke": "н/д"}, "missing"),
        ({"age": float("nan")}, "missing"),
        ({"age": 300}, "implausible"),
        ({"age": "inf"}, "implausible"),
        ({"age": True}, "implausible"),
        ({"age": "70,000"}, "implausible"),
        ({"stroke": 2}, "implausible"),
        ({"sex": "x"}, "implausible"),
    ],
)
def test_refusals_name_the_input_and_the_reason(change, kind):
    advice = VASC.run(ROW | change)
    assert [(refusal.kind, refusal.input) for refusal in advice.refusals] == [(kind, *change)]
    assert (advice.score, advice.positive) == (None, None)
    assert advice.reply() == {"error": advice.text}
    assert advice.to_json("ru")["text"].startswith("Нет ответа")


@given(st.data())
def test_any_row_gets_a_score_or_a_refusal(data):
    algorithm = data.draw(st.sampled_from(list_algorithms()))
    cell = st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=8)
    advice = algorithm.run(data.draw(st.fixed_dictionaries(dict.fromkeys(algorithm.inputs_by_name, cell))))
    assert (advice.score is None) == bool(advice.refusals)
