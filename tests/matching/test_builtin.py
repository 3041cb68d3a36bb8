import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression

from konsilium.errors import InputError
from konsilium.matching.builtin import BuiltinMatcher
from konsilium.matching.loading import load_matcher
from konsilium.matching.model import LogisticModel
from konsilium.matching.rebuild import CASES, fit_weights, labelled_pairs

SAME = [
    ("Острый панкреатит", "хронический панкреатит, обострение"),
    ("ротавирусный гастроэнтерит", "острая кишечная инфекция, гастроэнтерит"),
    ("левосторонняя пневмококковая пневмония, тяжёлая", "2) *pneumonia* (possible)"),
    ("болезнь Бехтерева?", "M45"),
    ("ИБС. Постинфарктный кардиосклероз", "old myocardial infarction"),
    ("АС", "стеноз аортального клапана"),
    ("АС", "анкилозирующий спондилит"),
    ("подагра исключена", "данных за подагру нет"),
    ("инсульт", "инфаркт головного мозга"),
    ("болезнь Зингельмана", "Вероятно, синдром Зингельмана, лёгкая форма"),
    ("кластерная ГБ", "пучковая головная боль"),
    ("M65.2", "calcific tendinitis"),
    ("меньерова болезнь", "болезнь Меньера"),
    ("ЛКГБ", "лиловая крапчатая горная болезнь"),
]
DIFFERENT = [
    ("Острый цистит", "хронический цистит"),
    ("острый конъюнктивит", "хронический конъюнктивит"),
    ("СД 1 типа", "СД 2 типа"),
    ("гипотиреоз", "гипертиреоз"),
    ("гипофосфатазия", "гиперфосфатазия"),
    ("гепатит B", "гепатит C"),
    ("кашель", "острый бронхит"),
    ("цирроз печени, асцит", "асцит"),
    ("пневмония", "пневмония исключена"),
    ("болезнь Зингельмана", "болезнь Зингельмана не подтвердилась"),
    ("болезнь Зингельмана", "болезнь Таубера"),
    ("болезнь Аддисона", "анемия Аддисона"),
    ("абсцесс языка", "абсцесс мошонки"),
    ("тендинит локтя", "тендинит стопы"),
    ("гайморит", "фронтит"),
    ("рак", "рак желудка"),
    ("?", "!"),
]


@pytest.fixture(scope="module")
def matcher():
    return BuiltinMatcher()


@pytest.mark.parametrize(("pair", "same"), [*((pair, True) for pair in SAME), *((pair, False) for pair in DIFFERENT)])
def test_the_rule(matcher, pair, same):
    assert (matcher.probabilities([pair])[0] >= 0.5) == same


TEXTS = st.sampled_from([text for pair in SAME + DIFFERENT for text in pair]) | st.text(max_size=12)


@given(st.lists(st.tuples(TEXTS, TEXTS), max_size=12))
def test_symmetric_reflexive_and_independent_of_the_batch(matcher, pairs):
    together = matcher.probabilities(pairs)
    assert ((together >= 0) & (together <= 1)).all()
    assert together.tolist() == [matcher.probabilities([(b, a)])[0] for a, b in pairs]
    assert np.array_equal(matcher.features(pairs), matcher.features([(b, a) for a, b in pairs]))
    assert (matcher.probabilities([(a, f" {a} ") for a, _ in pairs]) == 1).all()


def test_names_what_it_did_not_recognise(matcher):
    assert matcher.unrecognised(["ХОБЛ", "болезнь Таубера", "абсцесс языка", "болезнь Таубера"]) == [
        "болезнь Таубера",
        "абсцесс языка",
    ]


def test_the_shipped_weights_are_those_of_a_rebuild(matcher):
    """After a change to the vocabulary or the features, run `python -m konsilium.matching.rebuild`."""
    files = sorted(CASES.glob("*.txt"))
    matrix = matcher.features([row[:2] for path in files for row in labelled_pairs(path)])
    gap = np.abs(fit_weights(files).probabilities(matrix) - matcher.model.probabilities(matrix))
    assert gap.mean() < 0.002


def test_the_fit_agrees_with_scikit_learn():
    random = np.random.default_rng(0)
    matrix = random.normal(size=(300, 2))
    same = random.random(300) < 1 / (1 + np.exp(-matrix @ [2, -1]))
    model = LogisticModel.fit(matrix, same.tolist(), {"a": 0, "b": 0}, penalty=1)
    assert model.probabilities(matrix) == pytest.approx(
        LogisticRegression(tol=1e-8).fit(matrix, same).predict_proba(matrix)[:, 1], abs=1e-3
    )
    assert LogisticModel.fit(matrix, same.tolist(), {"a": 1, "b": 1}).weights["b"] == 0


def test_exact_folds_only_case_yo_and_spaces():
    pairs = [("Отёк  Квинке ", "отек квинке"), ("отёк Квинке", "отёк Квинке?")]
    assert load_matcher("exact").probabilities(pairs).tolist() == [1, 0]


def test_an_unknown_matcher_is_refused():
    with pytest.raises(InputError, match="builtin"):
        load_matcher("bultin")


def test_the_command_says_why(run):
    done = run("match", "о. цистит", "хр. цистит", "--lang", "ru")
    assert done.stdout.splitlines() == [
        "Различны (0,00)",
        "  о. цистит → острый цистит, N30.0",
        "  хр. цистит → хронический цистит, N30.2",
        "  • различаются течение, тип или причина",
    ]


def test_the_command_answers_each_row_in_order(run, tmp_path):
    table = tmp_path / "pairs.csv"
    table.write_text("A;B\nсвинка;mumps\nсвинка;корь\n", "cp1251")
    rows = [json.loads(line) for line in run("match", "--pairs", table, "--json").stdout.splitlines()]
    assert [(row["a"], row["b"], row["same"]) for row in rows] == [("свинка", "mumps", True), ("свинка", "корь", False)]
    assert list(rows[0]) == ["a", "b", "probability", "same"]


def test_the_command_refuses_bad_input(run, tmp_path):
    table = tmp_path / "pairs.csv"
    table.write_text("a,b\nкорь,корь\nсвинка,\n", "utf-8")
    for words, message in [
        (["--pairs", table], "row 3"),
        (["корь"], "two diagnoses"),
        (["корь", "я" * 10_001], "10,000"),
    ]:
        done = run("match", *words)
        assert (done.returncode, done.stdout) == (2, "")
        assert message in done.stderr
