import itertools
import json
import random
import re
from importlib.resources import files

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from konsilium import InputError
from konsilium.matching.loading import load_matcher
from konsilium.matching.trained.card import measure
from konsilium.matching.trained.distilling import train_student
from konsilium.matching.trained.labels import Labelled, krippendorff_alpha, read_labels
from konsilium.matching.trained.loading import MODEL_VARIABLE
from konsilium.matching.trained.splitting import split_pairs
from konsilium.matching.trained.training import train_matcher
from konsilium.matching.votes import Votes
from tests.chat_server import ChatServer, Raw

VOTES = files("konsilium") / "examples" / "matcher_votes.csv"


def nonsense_votes():
    """Made-up names, two for each disease, that nothing but an outside signal can match."""
    draw = random.Random(0)
    disease = {"".join(draw.choices("bcdfgklmnprstvz", k=9)): number // 2 for number in range(96)}
    names = list(disease)
    cases = (itertools.combinations(names[at : at + 4], 2) for at in range(0, len(names), 4))
    rows = [(a, b, disease[a] == disease[b]) for case in cases for a, b in case]
    return pl.DataFrame(rows, schema=["a", "b", "same"], orient="row"), disease


def test_the_majority_decides_and_a_tie_is_left_out():
    rows = [("ОРВИ", "простуда", "да"), ("простуда", "ОРВИ", "да"), ("ОРВИ", "Простуда", "нет")]
    rows += [("грипп", "корь", "да"), ("грипп", "корь", "нет"), ("Корь", "корь", "да")]
    labels = read_labels(pl.DataFrame(rows, schema=["a", "b", "same"], orient="row"))
    assert labels.pairs == [Labelled(("ОРВИ", "Простуда"), True)]
    assert (labels.votes, labels.ties, labels.identical, labels.unanimous.value) == (6, 1, 1, 0)


@given(st.lists(st.lists(st.booleans(), min_size=2, max_size=5), min_size=1, max_size=20))
def test_alpha_follows_its_definition(units):
    def discord(votes):
        return sum(a != b for a, b in itertools.permutations(votes, 2)) / (len(votes) - 1)

    expected = discord([vote for unit in units for vote in unit])
    alpha = krippendorff_alpha([Votes(sum(unit), len(unit) - sum(unit)) for unit in units]).value
    assert alpha == (pytest.approx(1 - sum(map(discord, units)) / expected) if expected else None)


@pytest.mark.parametrize("seed", range(5))
def test_no_diagnosis_is_on_both_sides_even_when_all_are_connected(seed):
    draw = random.Random(seed)
    pairs = [Labelled((f"d{n}", f"d{(n + draw.randint(1, 6)) % 300}"), draw.random() < 0.3) for n in range(300)]
    pairs += [Labelled(("ОРВИ", f"d{n}"), False) for n in range(0, 300, 3)]
    split = split_pairs(pairs, seed)
    training, test = ({text for row in side for text in row.pair} for side in (split.training, split.test))
    assert training.isdisjoint(test)
    assert 0.2 < len(split.test) / (len(split.test) + len(split.training)) < 0.4
    assert split.crossing == len(pairs) - len(split.test) - len(split.training) < 100


def test_f1_and_accuracy_agree_with_scikit_learn():
    from sklearn.metrics import accuracy_score, f1_score

    draw = np.random.default_rng(0)
    test = [Labelled((f"a{n // 3}", f"b{n}"), bool(draw.random() < 0.3)) for n in range(200)]
    probabilities, truth = draw.random(200), [row.same for row in test]
    result = measure("", probabilities, test)
    assert result.f1.value == pytest.approx(f1_score(truth, probabilities >= 0.5))
    assert result.accuracy.value == pytest.approx(accuracy_score(truth, probabilities >= 0.5))


def test_the_command_writes_a_folder_that_match_loads(run, tmp_path):
    done = run("train", "matcher", VOTES, "--out", tmp_path / "m", "--json")
    assert json.loads(done.stdout)["results"] == json.loads((tmp_path / "m" / "card.json").read_text())["results"]
    matcher = load_matcher(tmp_path / "m")
    same, swapped, different = matcher.probabilities([("ОНМК", "инсульт"), ("инсульт", "ОНМК"), ("отит", "геморрой")])
    assert same == swapped > 0.5 > different


@pytest.mark.parametrize("signal", ["question", "choice"])
def test_a_knowing_model_lifts_the_matcher_and_is_called_only_where_the_user_says(signal, tmp_path, monkeypatch):
    votes, disease = nonsense_votes()

    def answer(messages):
        named = [disease[name] for name in re.findall(r"(?:First|Second|Diagnosis): (\w+)", messages[0]["content"])]
        return f"<think>No.</think>{'Yes' if named[0] == named[1] else 'No'}." if named[1:] else f"{named[0] % 8 + 1}"

    # Every name is offered the same entries, so that the number stands for one.
    entries = list(load_matcher().features.linker.vocabulary.values())[::300][:8]
    monkeypatch.setattr("konsilium.matching.trained.signals.EntryIndex", lambda _: Offering(entries))
    with ChatServer(lambda m: Raw(500) if len(server.requests) == 9 else answer(m)) as server:
        model = server.model(retries=0, concurrency=1)
        with pytest.raises(InputError, match="run the command again"):
            train_matcher(votes, tmp_path / "m", model=model, signals=[signal])
        asked = len(server.requests)
        built_in, _, with_model = train_matcher(votes, tmp_path / "m", model=model, signals=[signal]).results
        assert len(server.requests) == asked + 1
        assert (built_in.f1.value, with_model.f1.value) == (0, 1)
        assert server.url not in "".join(path.read_text() for path in (tmp_path / "m").iterdir())
        with pytest.raises(InputError, match=MODEL_VARIABLE):
            load_matcher(tmp_path / "m")
        monkeypatch.setenv(MODEL_VARIABLE, str(server.model_file(tmp_path)))
        said = load_matcher(tmp_path / "m").probabilities(votes.select("b", "a").rows()) >= 0.5
    assert said.tolist() == votes["same"].to_list()


class Offering:
    def __init__(self, entries):
        self.nearest = lambda texts: [entries] * len(texts)


def test_retrieval_offers_the_right_entry_for_a_garbled_name():
    from konsilium.matching.trained.retrieval import EntryIndex

    offers = EntryIndex(load_matcher().features.linker).nearest(["пиеланифритт", "apendisitiss acuta"])
    assert [
        code in {entry.code[:3] for entry in offer} for code, offer in zip(["N10", "K35"], offers, strict=True)
    ] == [True, True]


def test_too_few_labels_are_refused(tmp_path):
    with pytest.raises(InputError, match="Too few labels"):
        train_matcher(pl.read_csv(VOTES).head(12), tmp_path)


@pytest.fixture(scope="module")
def tiny_model(tmp_path_factory):
    """A one-layer BERT over letters."""
    pytest.importorskip("sentence_transformers")
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    torch.set_num_threads(1)
    torch.manual_seed(0)
    folder, letters = tmp_path_factory.mktemp("tiny"), "abcdefghijklmnopqrstuvwxyzабвгдежзиклмнопрстуфхцчшщыьэюя"
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{letter}" for letter in letters)]
    (folder / "vocab.txt").write_text("\n".join(tokens), "utf-8")
    BertTokenizer.from_pretrained(folder).save_pretrained(folder)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=len(tokens), **sizes)).save_pretrained(folder)
    return str(folder)


def test_a_saved_ensemble_scores_what_its_card_says(tiny_model, tmp_path):
    card = train_matcher(VOTES, tmp_path, embedders=[tiny_model, tiny_model])
    test = card.split.test
    assert len(card.results) == 5
    assert (
        measure(card.results[-1].name, load_matcher(tmp_path).probabilities([r.pair for r in test]), test)
        == card.results[-1]
    )


def test_a_student_learns_and_never_sees_a_test_diagnosis(tiny_model, tmp_path, monkeypatch):
    from konsilium.matching.trained.neural import CrossEncoder

    draw, seen, fit = random.Random(0), [], CrossEncoder.fit
    monkeypatch.setattr(CrossEncoder, "fit", lambda self, pairs, *rest: seen.extend(pairs) or fit(self, pairs, *rest))
    # Pairs that are the same are written in other letters, which even this model can tell.
    rows = [
        (*("".join(draw.choices("bdgk" if same else "prst", k=8)) for _ in "ab"), same) for same in [True, False] * 60
    ]
    votes = pl.DataFrame(rows, schema=["a", "b", "same"], orient="row")
    train_matcher(votes, tmp_path / "teacher", seed=3)
    card = train_student(
        votes,
        tmp_path / "student",
        teacher=tmp_path / "teacher",
        base=tiny_model,
        unlabelled=[votes],
        generated=10,
        epochs=15,
        learning_rate=0.005,
    )
    test = card.split.test
    assert test == split_pairs(read_labels(votes).pairs, 3).test
    assert {text for pair in seen for text in pair}.isdisjoint(text for row in test for text in row.pair)
    assert card.results[-1].f1.value > 0.9
    student = load_matcher(tmp_path / "student")
    assert measure("student", student.probabilities([row.pair[::-1] for row in test]), test) == card.results[-1]
    assert not [path for path in tmp_path.rglob("*") if path.suffix in (".bin", ".pt", ".pkl")]


def test_the_folder_keeps_the_vocabulary_it_was_trained_with(tmp_path):
    export = tmp_path / "icd.csv"
    export.write_text("MKB_CODE;MKB_NAME\nQ99.8;Синдром Брумбеля\n", "utf-8")
    train_matcher(VOTES, tmp_path / "m", vocabulary=[export])
    export.unlink()
    assert load_matcher().unrecognised(["синдром Брумбеля"]) == ["синдром Брумбеля"]
    assert load_matcher(tmp_path / "m").unrecognised(["синдром Брумбеля"]) == []
