import json
import random
from importlib.resources import files

import polars as pl
import pytest

from konsilium import InputError
from konsilium.extraction.coder.coder import load_coder
from konsilium.extraction.coder.training import train_coder
from konsilium.extraction.extractor import Extractor
from konsilium.vocabulary.linker import load_linker

LINES = files("konsilium") / "examples" / "coder_lines.csv"


@pytest.fixture(scope="module")
def folder(tmp_path_factory, run):
    folder = tmp_path_factory.mktemp("coder")
    done = run("train", "coder", LINES, "--out", folder)
    assert done.returncode == 0, done.stderr
    return folder


@pytest.fixture(scope="module")
def extractor(folder):
    return Extractor(coder=folder)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Синдром офисной шеи", [("M54.2", "present")]),
        ("Диагноз: синдромом ленивого желчного. Подагра.", [("K82.8", "present"), ("M10", "present")]),
        ("Диагноз: синдром офисной шеии", [("M54.2", "present")]),
        ("Диагноз: данных за синдром офисной шеи нет", [("M54.2", "absent")]),
        ("Острая респираторная вирусная инфекция?", [("J06.8", "possible")]),
        ("ОРВИ (J06.9)", [("J06.9", "present")]),
        ("Месяц назад перенёс ОРВИ, лечился дома.", [("J06.8", "present")]),
        ("На головную боль и тошноту", []),
    ],
)
def test_a_few_labels_are_followed_and_the_vocabulary_codes_the_rest(extractor, text, expected):
    found = [(f.code, f.assertion) for f in extractor.extract(text) if f.feature == "diagnosis"]
    assert len(found) == len(expected)
    assert all(code.startswith(a) and assertion == b for (code, assertion), (a, b) in zip(found, expected, strict=True))


def test_a_changed_code_names_its_method_and_the_vocabularys_code(extractor):
    (feature,) = extractor.extract("ОРВИ")
    assert (feature.method, feature.details["vocabulary_code"]) == ("model", "J06.9")
    assert extractor.version != Extractor().version


HOUSE_CODES = {
    "гастрит": "K29.6",
    "ОРВИ": "J00",
    "мигрень": "G43.8",
    "псориаз": "L40.8",
    "подагра": "M10.0",
    "офисная шея": "M54.2",
    "цистит": "N30.8",
    "ожирение": None,
}


def noisy_lines(count):
    draw = random.Random(0)
    for _ in range(count):
        names = draw.sample(sorted(HOUSE_CODES), 3)
        text = ". ".join(name[0].upper() + name[1:] for name in names)
        codes = {name: "R69" if draw.random() < 0.1 else HOUSE_CODES[name] for name in names}
        yield {"text": text, "entities": [{"text": name[1:], "code": code} for name, code in codes.items() if code]}


def test_many_noisy_labels_teach_the_house_codes_and_what_is_left_uncoded(tmp_path):
    lines = pl.DataFrame(list(noisy_lines(300)))
    card = train_coder(lines, tmp_path / "a")
    assert card.ranked
    assert card.trained.code_f1.low > 0.75 > 0.5 > card.built_in.code_f1.high
    found = load_coder(tmp_path / "a").read("Ожирение. Офисная шея. Гастрит", load_linker())
    assert [coded.code for coded in found] == [None, "M54.2", "K29.6"]


def test_the_card_is_measured_on_lines_that_were_not_learned(tmp_path):
    draw = random.Random(0)
    names = ["".join(draw.choices("бвгджклмнпрстф", k=12)) for _ in range(150)]
    lines = pl.DataFrame({"text": names * 2, "code": [f"Q{number % 100:02}" for number in range(150)] * 2})
    card = train_coder(lines, tmp_path)
    assert (card.test_lines >= 20, card.trained.category_f1.value) == (True, 0)
    assert load_coder(tmp_path).read(names[7], load_linker())[0].code == "Q07"


def test_codes_may_be_typed_as_people_type_them(tmp_path):
    train_coder(pl.DataFrame({"Диагноз": ["Гастрит. Мигрень"], "Код": ["к29,6, g438"]}), tmp_path)
    assert [coded.code for coded in load_coder(tmp_path).read("Мигрень, гастрит", load_linker())] == ["G43.8", "K29.6"]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"text": "Гастрит", "code": "гастрит"}, "row 1, column «code»: «гастрит» is not an ICD-10 code"),
        ({"text": "Гастрит", "entities": '[{"start": 0, "end": 99, "code": "K29"}]'}, "offsets inside the text"),
        ({"text": None, "code": "K29"}, "give a diagnosis line"),
        ({"text": "Гастрит", "entities": "[]"}, "at least one code"),
    ],
)
def test_bad_labels_are_named(tmp_path, row, message):
    with pytest.raises(InputError, match=message):
        train_coder(pl.DataFrame([row]), tmp_path)


def test_a_folder_that_is_newer_changed_or_someone_elses_is_refused(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match="Name a new folder"):
        train_coder(LINES, tmp_path)
    folder = tmp_path / "coder"
    train_coder(LINES, folder)
    (folder / "memory.json").write_text("{}")
    with pytest.raises(InputError, match="changed after training"):
        load_coder(folder)
    (folder / "card.json").write_text(json.dumps({"format": 2}))
    with pytest.raises(InputError, match="newer"):
        load_coder(folder)


def test_a_ranked_coder_reads_a_name_that_is_too_misspelt_for_the_linker(tmp_path):
    """No labelled line holds the name. The labels only show that garbled names are to be coded."""
    linker, draw = load_linker(), random.Random(0)
    concepts = [c for c in linker.vocabulary.values() if len(c.ru[0]) > 13 and c.ru[0].isalpha() and c.ru[0].islower()]
    concepts = [concept for concept in concepts if not linker.read("щщщ" + concept.ru[0])]
    draw.shuffle(concepts)
    garbled = [{"text": "щщщ" + c.ru[0], "entities": [{"text": c.ru[0], "code": c.code}]} for c in concepts[:170]]
    train_coder(pl.DataFrame([*noisy_lines(200), *garbled[20:]]), tmp_path)
    coder = load_coder(tmp_path)
    said = [[coded.code for coded in coder.read(line["text"], linker)] for line in garbled[:20]]
    assert sum(codes == [concept.code] for codes, concept in zip(said, concepts, strict=False)) >= 15
