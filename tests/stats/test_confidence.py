import pytest
from scipy import stats

from konsilium.stats.confidence import few_units_inflation


@pytest.mark.parametrize("confidence", [0.95, 0.99])
@pytest.mark.parametrize("units", [2, 30, 100, 101, 400, 10**7])
def test_inflation_turns_z_into_student_s_t(units, confidence):
    level = (1 + confidence) / 2
    expected = units / (units - 1) * (stats.t.ppf(level, units - 1) / stats.norm.ppf(level)) ** 2
    assert few_units_inflation(units, confidence) == pytest.approx(expected, rel=1e-8)
