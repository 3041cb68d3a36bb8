import json
import random
import uuid

import numpy as np
import polars as pl
import pytest

from benchmarks.edited_copies import EDITS, edited, form_notes, made_up_notes
from konsilium.datasets.leakage.checking import check_leakage
from konsilium.datasets.leakage.fingerprint import write_fingerprint
from konsilium.errors import InputError
from konsilium.workflows.examples import BUNDLED

NOTE = "Месяц беспокоит изжога после кофе и жареного, ночью просыпается от кислого привкуса во рту."


def patients(count, seed, first_id=1):
    rng = np.random.default_rng(seed)
    height, weight = rng.integers(150, 195, count), rng.normal(80, 14, count).round(1)
    return pl.DataFrame(
        {
            "id": np.arange(count) + first_id,
            "age": rng.integers(30, 85, count),
            "height": height,
            "weight": weight,
            "bmi": (weight / (height / 100) ** 2).round(1),
            "glucose": rng.normal(5.6, 1, count).round(2),
            "pressure": rng.integers(100, 180, count),
            "ill": rng.random(count) < 0.3,
        }
    )


def found(test, against, **options):
    return {leak.id: leak.kind for leak in check_leakage(test, against, **options).leaks}


@pytest.fixture(params=["table", "fingerprint"])
def handed(request, tmp_path):
    """The earlier set as it is handed over."""
    return lambda frame: frame if request.param == "table" else write_fingerprint(frame, tmp_path / "a.fingerprint")


@pytest.mark.parametrize(
    "columns", [["ill"], ["age", "ill"], ["age", "bmi", "ill"], ["height", "weight", "bmi"], patients(1, 0).columns[1:]]
)
@pytest.mark.parametrize("sizes", [(5, 8), (300, 1000), (5000, 5000)])
def test_unrelated_files_that_both_count_from_one_do_not_leak(handed, columns, sizes):
    test, train = (patients(size, seed).select("id", *columns) for seed, size in enumerate(sizes))
    result = check_leakage(test, handed(train))
    assert result.passed and any("separate numbering" in note for note in result.notes)


def test_a_record_is_found_under_a_new_id_and_in_another_spelling(handed, tmp_path):
    train = patients(500, 1).with_columns(date=pl.date(2024, 3, pl.col("age") % 28 + 1))
    test = pl.concat(
        [patients(50, 2).with_columns(date=pl.date(2024, 4, 1)), train[[7, 9]].with_columns(id=pl.Series([901, 902]))]
    )
    test = test.with_columns(
        pl.col("date").dt.to_string("%d.%m.%Y"), ill=pl.col("ill").replace_strict({True: "да", False: "нет"}), extra=1
    )
    test.select(reversed(test.columns)).rename(str.upper).write_csv(
        tmp_path / "test.csv", separator=";", decimal_comma=True
    )
    assert found(tmp_path / "test.csv", handed(train)) == {"901": "record", "902": "record"}


def test_a_relabelled_record_and_an_oversampled_one_are_found(handed):
    train = patients(500, 1)
    copies = train[[3, 4]].with_columns(id=pl.Series([901, 902]), ill=pl.col("ill") ^ pl.Series([True, False]))
    oversampled = pl.concat([train, train[:100], train[:100]])
    assert found(pl.concat([patients(50, 2), copies]), handed(oversampled)) == {"901": "record", "902": "record"}


def test_a_whole_copied_file_is_found_though_each_row_is_ordinary():
    train = patients(300, 1).select("id", "age", "ill")
    assert len(found(train[:100], train)) == 100


def test_a_shared_id_counts_when_the_cells_mostly_agree():
    train = patients(500, 1)
    changed = train[[60]].with_columns(pl.col("age", "pressure") + 1, ill=~pl.col("ill"))
    assert found(pl.concat([patients(50, 2), changed]), train) == {"61": "record"}


def test_a_random_id_or_one_of_another_series_is_evidence_alone(handed):
    ids = [str(uuid.UUID(int=random.Random(number).getrandbits(128))) for number in range(60)]
    train, test = patients(40, 1), patients(21, 2)
    assert found(test.with_columns(id=pl.Series(ids[39:])), handed(train.with_columns(id=pl.Series(ids[:40])))) == {
        ids[39]: "record"
    }
    test = test.with_columns(id=pl.Series([*(f"test-{number}" for number in range(20)), "train-7"]))
    assert found(test, handed(train.with_columns(id=pl.format("train-{}", "id")))) == {"train-7": "record"}


def test_short_random_ids_that_collide_are_not_evidence():
    test, train = (
        patients(300, seed).with_columns(
            id=pl.Series([f"{n:03x}" for n in random.Random(seed).sample(range(4096), 300)])
        )
        for seed in (1, 2)
    )
    assert test["id"].is_in(train["id"].implode()).any() and check_leakage(test, train).passed


def test_a_patient_is_found_whatever_the_record_says(handed):
    train = patients(3, 1).with_columns(patient=pl.Series(["007", "Ab-1", None]))
    test = patients(4, 2, first_id=11).with_columns(pl.Series("Пациент", ["7", "ab-1 ", None, "8"]))
    assert found(test, handed(train)) == {"11": "patient", "12": "patient"}
    assert found(test, handed(train), ignore=["Пациент"]) == {}


@pytest.mark.parametrize("edit", EDITS)
def test_each_kind_of_edit_is_found_and_other_notes_are_not(handed, edit):
    train, rng = made_up_notes(400, 1), random.Random(0)
    test = [*(EDITS[edit](text, rng) for text in train[:100]), *made_up_notes(200, 2)]
    leaks = found(pl.DataFrame({"id": range(300), "note": test}), handed(pl.DataFrame({"text": train})))
    assert len(leaks) >= 99 and all(int(case) < 100 for case in leaks)


def test_a_filled_in_form_is_a_copy_only_with_the_same_numbers(handed):
    train = form_notes(1000, 1)
    test = [train[5].replace("ясное", "яcное.").replace("Живот", "Жывот"), *form_notes(300, 2)]
    assert found(pl.DataFrame({"text": test}), handed(pl.DataFrame({"text": train}))) == {"1": "text"}


def test_stock_wording_is_noted_and_one_patients_repeats_are_not_stock(handed):
    stock = "Жалоб на момент осмотра активно не предъявляет."
    visits = [f"{NOTE} Визит {number}." for number in range(40)]
    train = pl.DataFrame(
        {"patient": [*range(420), *[999] * 40], "text": [*made_up_notes(400, 1), *[stock] * 20, *visits]}
    )
    result = check_leakage(pl.DataFrame({"text": [stock, NOTE, "Жалоб нет."]}), handed(train))
    assert [(leak.id, leak.kind) for leak in result.leaks] == [("2", "text")]
    assert any("usual wording" in note for note in result.notes)


def test_rare_words_make_a_short_copy_and_a_clinics_formulas_do_not():
    rng = random.Random(0)
    parts = ["боли в пояснице", "слабость по утрам", "сухой кашель", "изжогу после еды", "шум в ушах", "плохой сон"]
    parts += ["отёки голеней", "одышку при ходьбе", "зуд кожи", "тяжесть в боку"]
    train, test = ([f"Жалуется на {', '.join(rng.sample(parts, 3))}" for _ in range(size)] for size in (300, 100))
    train[0], test[0] = "Прищемил мизинец калиткой", "прищемил левый мизинец калиткой"
    assert any(text in train for text in test)
    assert found(pl.DataFrame({"text": test}), pl.DataFrame({"text": train})) == {"1": "text"}


def test_the_other_cells_settle_a_doubtful_text():
    words = ["кашель", "насморк", "озноб", "слабость", "потливость", "одышка", "тошнота", "жажда", "зуд", "отёки"]
    rng = random.Random(0)
    train = patients(300, 1).with_columns(text=pl.Series([" ".join(rng.sample(words, 4)) for _ in range(300)]))
    test = patients(100, 2, 1001).with_columns(text=pl.concat([train["text"][:50], train["text"][:50]]))
    test = test.with_columns(pl.concat([train[name][:5], test[name][5:]]) for name in ("age", "height", "pressure"))
    assert found(test, train) == {str(1001 + row): "text" for row in range(5)}


def test_a_text_is_found_across_columns():
    half = len(NOTE) // 2
    test = pl.DataFrame({"жалобы": [NOTE[:half]], "анамнез": [NOTE[half:]]})
    (leak,) = check_leakage(test, pl.DataFrame({"id": ["a", "b"], "story": [made_up_notes(1, 1)[0], NOTE]})).leaks
    assert (leak.kind, leak.match) == ("text", "b")


def test_edited_copies_of_real_notes_are_found(corpora):
    texts = pl.read_ndjson(corpora / "notes/complaints.jsonl")["text"]
    rng = random.Random(0)
    copies = pl.DataFrame({"text": [edited(text, rng) for text in texts]})
    assert check_leakage(copies, texts.to_frame()).leaked >= 0.99 * len(texts)


def test_a_fingerprint_holds_no_value_and_differs_each_time(tmp_path):
    frame = pl.DataFrame({"id": ["CASE-77123"], "patient": ["PATIENT-99"], "text": [NOTE], "town": ["Suzdal"]})
    first, second = (dict(np.load(write_fingerprint(frame, tmp_path / f"{n}.fingerprint"))) for n in range(2))
    content = b"".join(array.tobytes() for array in first.values()).lower()
    for word in ("77123", "patient-99", "изжога", "suzdal"):
        assert not any(word.encode(encoding) in content for encoding in ("utf-8", "utf-16-le", "utf-32-le"))
    assert first["patient.keys"] != second["patient.keys"]


def test_a_fingerprint_of_the_first_format_still_works(request):
    stored = request.path.parent / "data/format1.fingerprint"
    assert found(BUNDLED / "dataset_test_notes.csv", stored) == {"2": "text", "3": "patient"}
    assert set(found(BUNDLED / "dataset_training_notes.csv", stored).values()) == {"record"}


def test_a_damaged_or_newer_fingerprint_is_refused(tmp_path):
    path = write_fingerprint(patients(5, 1), tmp_path / "a.fingerprint")
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(InputError, match="damaged"):
        check_leakage(patients(5, 2), path)
    with path.open("wb") as file:
        np.savez(file, header=np.frombuffer(b'{"format": 2}', np.uint8))
    with pytest.raises(InputError, match="newer"):
        check_leakage(patients(5, 2), path)


def test_the_command_names_each_leak_and_its_set(run, tmp_path):
    test, train = BUNDLED / "dataset_test_notes.csv", BUNDLED / "dataset_training_notes.csv"
    (internal := tmp_path / "internal.csv").write_text("patient\nB-204\n")
    done = run("dataset", "check", test, "--against", train, "--against", internal, "--json")
    leaks = [(leak["id"], leak["kind"], leak["source"]) for leak in json.loads(done.stdout)["leaks"]]
    assert done.returncode == 1
    assert leaks == [("2", "text", train.name), ("3", "patient", train.name), ("4", "patient", internal.name)]
    assert run("dataset", "check", train, "--against", internal).returncode == 0


def test_a_shared_outcome_alone_is_no_comparison():
    train = patients(300, 1)
    renamed = train.drop("id").rename(lambda name: name if name == "ill" else f"{name}_1")
    assert not check_leakage(renamed, train).complete


def test_sets_with_nothing_in_common_to_compare_do_not_pass(run, tmp_path):
    (tmp_path / "a.csv").write_text("id,age\n1,50\n2,61\n")
    (tmp_path / "b.csv").write_text("id,возраст\n1,50\n2,61\n")
    done = run("dataset", "check", "a.csv", "--against", "b.csv", cwd=tmp_path)
    assert done.returncode == 2 and "could not be checked" in done.stderr
    with pytest.raises(InputError, match="no column «pateint»"):
        check_leakage(tmp_path / "a.csv", tmp_path / "b.csv", patient="pateint")
