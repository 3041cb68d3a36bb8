from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import polars as pl
import pytest
from scipy.stats import spearmanr
from sqlalchemy import select

from konsilium.errors import InputError
from konsilium.storage.metadata import metadata
from konsilium.trials.asking.run import ask_model
from konsilium.workflows.studies.answering import open_desk, own_answers, save_answer
from konsilium.workflows.studies.cases import add_cases, list_cases, set_excluded
from konsilium.workflows.studies.exports import EXPORTS, table_file
from konsilium.workflows.studies.members import Duty, add_members, find_member
from konsilium.workflows.studies.models import add_model_answers, remove_model
from konsilium.workflows.studies.overview import review_study
from konsilium.workflows.studies.study import NotFound, create_study, set_closed
from tests.chat_server import ChatServer
from tests.studies.sample import CASES, DOCTORS, MODEL, REFERENCE, answer_all, long_table, new_study


def exported(db, study, name):
    with db.read() as connection:
        return EXPORTS[name](connection, study)


def test_the_export_holds_what_was_given_and_the_reference_is_never_stored(db):
    study, doctors = new_study(db)
    for place, doctor in enumerate(doctors):
        answer_all(db, doctor, place)
    add_model_answers(db, study, MODEL)
    given = long_table({name: place for place, name in enumerate([*DOCTORS, "secret-model"])})
    assert set(exported(db, study, "answers").drop("error").rows()) == set(given.rows())
    assert exported(db, study, "cases").equals(CASES.drop("diagnosis"))
    with db.read() as connection:
        assert REFERENCE not in str([connection.execute(select(table)).all() for table in metadata.sorted_tables])


def test_each_doctor_has_an_order_of_their_own(db):
    study = create_study(db, "Order")
    add_cases(db, study, pl.DataFrame({"case": range(40), "text": [str(number) for number in range(40)]}))
    orders = [list(range(40))]
    for doctor in add_members(db, study, DOCTORS, Duty.PANEL):
        orders.append([])
        assert open_desk(db, doctor) == open_desk(db, find_member(db, doctor.id))
        while case := open_desk(db, doctor).case:
            orders[-1].append(int(case.text))
            save_answer(db, doctor, case.id, ["грипп"])
        assert sorted(orders[-1]) == orders[0]
    # Five standard errors.
    assert all(abs(spearmanr(a, b).statistic) < 0.8 for a, b in combinations(orders, 2))


def test_an_answer_sent_many_times_at_once_is_stored_once(db):
    _, [doctor, other, _] = new_study(db)
    case = open_desk(db, doctor).case
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda _: save_answer(db, doctor, case.id, ["", " ОРВИ\0\x0b ", "грипп"]), range(6)))
    assert [one.diagnoses for one in own_answers(db, doctor, 0, 10)] == [["ОРВИ", "грипп"]]
    assert open_desk(db, other, case.id).case.diagnoses is None
    save_answer(db, doctor, case.id, [])
    assert open_desk(db, doctor, case.id).case.diagnoses == []


def test_answers_that_are_refused(db):
    study, [doctor, *_] = new_study(db)
    case = open_desk(db, doctor).case
    for diagnoses, message in [(list("abcd"), "at most 3"), (["x" * 301], "300")]:
        with pytest.raises(InputError, match=message):
            save_answer(db, doctor, case.id, diagnoses)
    with pytest.raises(NotFound):
        save_answer(db, new_study(db)[1][0], case.id, ["грипп"])
    set_closed(db, study, True)
    with pytest.raises(InputError, match="closed"):
        save_answer(db, find_member(db, doctor.id), case.id, ["грипп"])
    assert open_desk(db, doctor).answered == 0


def test_an_excluded_case_leaves_everything_and_comes_back_whole(db):
    study, [doctor, *_] = new_study(db)
    answer_all(db, doctor, 0)
    add_model_answers(db, study, MODEL)
    before = exported(db, study, "answers")
    with db.read() as connection:
        first = list_cases(connection, study)[0]
    set_excluded(db, study, first.id, True)
    assert first.name not in {*exported(db, study, "answers")["case"], *exported(db, study, "cases")["case"]}
    overview = review_study(db, study)
    assert (overview.cases, overview.members[0].answers, overview.models[0].answers) == (5, 5, 5)
    set_excluded(db, study, first.id, False)
    assert exported(db, study, "answers").equals(before)


def test_uploads_that_are_refused_add_nothing(db):
    study, _ = new_study(db)
    named = pl.DataFrame({"case": ["a", "b"], "text": ["Кашель.", "Кашель, тел. +7 916 123-45-67"]})
    for table, options, message in [
        (CASES, {}, "already has a case"),
        (CASES, {"shown": ["text", "Diagnosis"]}, "give the answer away"),
        (CASES.rename({"diagnosis": "correct_diagnosis"}), {"shown": ["correct_diagnosis"]}, "give the answer away"),
        (CASES.rename({"diagnosis": "Код МКБ-10"}), {"shown": ["text", "Код МКБ-10"]}, "give the answer away"),
        (named, {}, "phone number"),
        (named.rename({"text": "note"}), {}, "Choose the columns"),
        (named.with_columns(case=pl.lit("a")), {}, "two rows"),
    ]:
        with pytest.raises(InputError, match=message):
            add_cases(db, study, table, **options)
    assert review_study(db, study).cases == 6
    add_cases(db, study, named, mask=True)
    assert exported(db, study, "cases").filter(case="b")["text"].item() == "Кашель, тел. [ТЕЛЕФОН]"


def test_exported_cases_go_through_ask_and_come_back_as_answers(db, tmp_path):
    study, _ = new_study(db)
    (tmp_path / "cases.csv").write_bytes(table_file(exported(db, study, "cases"), ".csv"))
    with ChatServer(lambda _: "1. Грипп\n2. ОРВИ") as server:
        ask_model(tmp_path / "cases.csv", server.model(), out=tmp_path / "answers.csv")
    add_model_answers(db, study, tmp_path / "answers.csv")
    assert exported(db, study, "answers")["diagnosis"].to_list() == ["Грипп", "ОРВИ"] * 6


def test_models_never_mix_with_doctors_or_with_another_run(db):
    study, _ = new_study(db)
    failed = pl.DataFrame({"case": ["hint-1"], "rater": "secret-model", "diagnosis": [None], "error": "timeout"})
    add_model_answers(db, study, failed)
    assert review_study(db, study).models == [("secret-model", 0, 1)]
    for table in (MODEL, MODEL, failed):
        add_model_answers(db, study, table)
    assert review_study(db, study).models == [("secret-model", 6, 0)]
    for table, message in [
        (long_table({"врач  1": 0}), "already has someone"),
        (long_table({"Secret-Model": 0}), "another answer"),
        (MODEL.with_columns(case=pl.col("case") + "0"), "no case «hint-10»"),
    ]:
        with pytest.raises(InputError, match=message):
            add_model_answers(db, study, table)
    with pytest.raises(InputError, match="already has someone"):
        add_members(db, study, ["SECRET-model"], Duty.PANEL)
    remove_model(db, study, "secret-model")
    assert review_study(db, study).models == []
