import os

import pytest

from konsilium.errors import InputError
from konsilium.vocabulary.linker import load_linker

EXPORT = """ID;REC_CODE;MKB_CODE;MKB_NAME;ID_PARENT;ADDL_CODE;ACTUAL;DATE
1;01;"I";"ПЕРВЫЙ КЛАСС";;;1;
2;0101;"A65-A69";"БЛОК РУБРИК";1;;1;
3;"0101A67";"A67";"Пинта [карате]";2;;1;
4;"0101A670";"A67.0";"Ранние бляшки при пинте";3;;1;
5;"0101A65";"A65";"Беджель";2;;0;
6;"0101B05";"B05";"Корь";2;;1;
"""


def linker_with(tmp_path, text, name="own.toml", encoding="utf-8"):
    (tmp_path / name).write_text(text, encoding)
    return load_linker([tmp_path / name])


def keys(linker, text):
    return [mention.concept.key for mention in linker.read(text)]


def test_a_file_adds_concepts_and_names_and_takes_names_over(tmp_path):
    linker = linker_with(
        tmp_path,
        '[pinta]\ncode = "A67.9"\nparent = "bacterial_infection"\nru = ["пинта"]\n'
        '[gout]\nru = ["хворь гурмана"]\n[aortic_stenosis]\nabbr = ["ХОБЛ"]\n',
    )
    assert keys(linker, "Пинта. Хворью гурмана. Подагра. ХОБЛ") == ["pinta", "gout", "gout", "aortic_stenosis"]
    assert linker.vocabulary.ancestors("pinta") == ("bacterial_infection",)
    assert linker.version != load_linker().version
    assert keys(load_linker(), "ХОБЛ") == ["chronic_obstructive_pulmonary_disease"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[goutt]\nru = ["хворь"]', "needs a code.*Did you mean «gout»"),
        ('[x]\ncode = "A67"\nru = ["пинта"]\nparent = "gaut"', "unknown parent «gaut»"),
        ('[x]\ncode = "67"\nru = ["пинта"]', r"x\.code"),
        ('[gout]\nrus = ["хворь"]', "gout.rus: unknown setting"),
        ('[gout]\nqualifiers = ["acut"]', "Did you mean «acute»"),
        ('[gout]\nparent = "idiopathic_gout"', "circle"),
        ("[gout]\nvariant = true", "needs a parent"),
    ],
)
def test_a_faulty_file_is_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=f"own.toml.*{message}"):
        linker_with(tmp_path, text)


def test_the_ministry_export_fills_gaps_and_displaces_nothing(tmp_path):
    linker = linker_with(tmp_path, EXPORT, "mkb.csv", "cp1251")
    assert keys(linker, "пинта; ранняя бляшка при пинте; беджель") == ["icd_A67", "icd_A67_0"]
    assert linker.vocabulary.ancestors("icd_A67_0") == ("icd_A67",)
    assert keys(linker, "корь") == ["measles"]
    assert [linker.vocabulary.identity(key) for key in keys(linker, "B05")] == ["measles"]


def test_a_table_that_is_not_the_export_is_refused(tmp_path):
    with pytest.raises(InputError, match="MKB_CODE"):
        linker_with(tmp_path, "a;b\n1;2\n", "other.csv")


@pytest.mark.skipif(os.name == "nt", reason="the cache folder is set through XDG_CACHE_HOME")
def test_a_damaged_or_unwritable_cache_changes_no_answer(run, tmp_path):
    def answer(cache):
        return run("match", "ветрянка", "varicella", "--json", env={"XDG_CACHE_HOME": str(cache)}).stdout

    fresh = answer(tmp_path)
    (index,) = tmp_path.rglob("*.json")
    index.write_bytes(index.read_bytes()[:1000])
    assert '"same":true' in fresh
    assert answer(tmp_path) == answer(index) == fresh
