"""Notes shuffled together from the rules' own phrases, numbers and marks."""

import json
import random

import pytest

from konsilium.extraction.feature import Feature
from konsilium.text.phrases import expand

PIECES = (
    "0 00 1 5 36,6 120/80 1/0 0/0 140-150 01.02.24 31.02.2024 12.03 8:00 2019 (2019) 99999999999999 1.2.3,4 ½ ² ٣ "
    "10*9/л ммоль/л "
    "мг мг/кг кг г м см % таб раз/день лет мес каждые до от на в и В ИМ ГБ СД İ ß ё \u0301 \u00ad \ufeff \0"
)
MARKS = [*",,..::;-/\\|()?+*<\n\n\t", "\r\n"]


def wordings(rules):
    groups = [
        [phrase for cue in rules.cues for phrase in cue.phrases],
        [phrase for rule in rules.measurements.values() for phrase in (*rule.names, *rule.weak_names)],
        [phrase for rule in rules.findings.values() for phrase in (*rule.phrases, *rule.sites)],
        [phrase for rule in rules.sections.values() for phrase in (*rule.headings, *rule.openers)],
        [phrase for rule in rules.drug_cues.values() for phrase in (*rule.before, *rule.after, *rule.either)],
        [phrase for phrases in rules.specimens.values() for phrase in phrases],
        [drug.substance for drug in rules.drugs],
        ["Пациент", "возраст", "поступил", "курит", "заключение", "бляшка", "боль", "АД", "гастрит", "проживает"],
    ]
    return [[expand(phrase.lstrip("=^"))[0] for phrase in group] for group in groups]


def shuffled_notes(rules, seed, count):
    chance = random.Random(seed)
    groups = [*wordings(rules), *[PIECES.split(" "), MARKS] * 4]
    for _ in range(count):
        pieces = [chance.choice(chance.choice(groups)) for _ in range(chance.randint(1, 14))]
        yield "".join(piece + chance.choice([" ", " ", ""]) for piece in pieces)


@pytest.mark.parametrize("seed", [1, 2])
def test_every_feature_lies_inside_the_text_and_survives_json(extractor, seed):
    for text in shuffled_notes(extractor.rules, seed, 1000):
        for found in extractor.extract(text):
            assert found.start is None or 0 <= found.start < found.end <= len(text), text
            assert Feature(**json.loads(json.dumps(found.to_json(), allow_nan=False))) == found, text
