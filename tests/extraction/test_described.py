import json
from importlib.resources import files

import polars as pl
import pytest

from konsilium.extraction.described.asking import PIECE_CHARACTERS, DescribedFeatures
from konsilium.extraction.described.descriptions import DescribedFeature
from konsilium.extraction.described.grounding import Claim, grounded
from konsilium.extraction.running import extract
from tests.chat_server import ChatServer, Raw

FEATURES = files("konsilium") / "examples" / "ask_features.toml"
NOTE = "Живёт  одна. Проходит 1 250 м, раньше 2,5 км. Упала 05.03.2024. Обмороков не было. АД 130/80."


@pytest.mark.parametrize(
    ("kind", "value", "quote", "kept"),
    [
        ("binary", False, "обмороков НЕ было", False),
        ("binary", True, "Были обмороки", None),
        ("binary", True, "пала", None),
        ("binary", True, ". ", None),
        ("binary", "maybe", "Упала", None),
        ("number", 1250, "Проходит 1 250 м", 1250),
        ("number", "2,5", "2,5 км", 2.5),
        ("number", 2500, "2,5 км", None),
        ("number", 5, "5 км", None),
        ("number", 13, "АД 13", None),
        ("date", "2024-03-05", "Упала 05.03.2024", "2024-03-05"),
        ("date", "2024-05-03", "Упала 05.03.2024", None),
        ("text", "живет одна", "Живет одна.", "Живёт  одна"),
        ("text", "с сыном", "Живёт одна", None),
    ],
)
def test_a_value_is_kept_only_when_the_text_bears_it_out(kind, value, quote, kept):
    feature = grounded(Claim(name="x", value=value, quote=quote), DescribedFeature(description="x", type=kind), NOTE)
    assert (feature and feature.value) == kept


def test_an_implausible_number_is_flagged():
    described = DescribedFeature(description="x", type="number", plausible=(0, 100))
    feature = grounded(Claim(name="x", value=130, quote="АД 130/80"), described, NOTE)
    assert (feature.feature, feature.value, feature.details) == ("x_flagged", None, {"written": 130})


def claims(*rows):
    listed = [dict(zip(("name", "value", "quote"), row, strict=True)) for row in rows]
    return f"<think>[1]</think>```json\n{json.dumps({'features': listed})}\n```"


def test_the_command_joins_the_model_with_the_rules_and_survives_a_failed_call(run, tmp_path):
    pl.DataFrame({"id": ["a", "b"], "text": [NOTE, "Пульс 70."], "surname": "Иванова"}).write_csv(tmp_path / "n.csv")
    reply = claims(("lives_with", "alone", "Живёт одна"), ("falls", True, "падает часто"), ("other", 1, "Упала"))
    with ChatServer(lambda messages: reply if messages[1]["content"] == NOTE else Raw(500)) as server:
        done = run(
            "extract", tmp_path / "n.csv", "--describe", FEATURES, "--model", server.model_file(tmp_path), "--json"
        )
    first, second = map(json.loads, done.stdout.splitlines())
    (found,) = (feature for feature in first["features"] if feature["method"] == "model")
    assert (found["feature"], found["value"], NOTE[found["start"] : found["end"]]) == (
        "lives_with",
        "alone",
        "Живёт  одна",
    )
    assert found["version"].startswith("test-model-2025+")
    assert "systolic_bp" in [feature["feature"] for feature in first["features"]]
    assert "HTTP 500" in second["error"]
    assert [feature["value"] for feature in second["features"]] == [70]
    assert "1 kept, 2 discarded" in done.stderr
    assert "Иванова" not in str(server.requests)


def test_a_long_note_goes_in_pieces_and_keeps_its_offsets():
    text = "Осмотрена дома. " * 900 + "Дважды падала."
    with ChatServer(lambda _: claims(("falls", True, "Дважды падала"))) as server:
        described = DescribedFeatures(FEATURES, server.model(concurrency=1))
        (note,) = extract(pl.DataFrame({"id": [1], "text": [text]}), described=described).notes
    assert [text[f.start : f.end] for f in note.features if f.feature == "falls"] == ["Дважды падала"]
    assert max(map(len, server.prompts())) <= PIECE_CHARACTERS
