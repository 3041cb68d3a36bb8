from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import polars as pl
import pytest

from konsilium.errors import InputError
from konsilium.panel.evaluation import evaluate_panel
from konsilium.workflows.studies import judging
from konsilium.workflows.studies.answering import make_final, own_answers, save_answer
from konsilium.workflows.studies.cases import add_cases
from konsilium.workflows.studies.exports import votes_table
from konsilium.workflows.studies.judging import open_bench, save_vote
from konsilium.workflows.studies.members import Duty, add_members
from konsilium.workflows.studies.models import add_model_answers
from konsilium.workflows.studies.overview import review_study
from konsilium.workflows.studies.scoring import send_pairs
from konsilium.workflows.studies.study import NotFound
from tests.studies.sample import DOCTORS, MODEL, answer_all, long_table, new_study


@pytest.fixture
def queued(db):
    study, doctors = new_study(db)
    for place, doctor in enumerate(doctors):
        answer_all(db, doctor, place)
    add_model_answers(db, study, MODEL)
    assert send_pairs(db, study) >= 3
    return study, doctors, add_members(db, study, list("ABCDEF"), Duty.JUDGE)


def judge_all(db, judge):
    seen = []
    while pair := open_bench(db, judge).pair:
        save_vote(db, judge, pair.id, True)
        seen.append((pair.a, pair.b))
    return seen


def votes(db, study):
    with db.read() as connection:
        return votes_table(connection, study)


def test_pairs_come_in_the_order_of_the_report_and_stay_until_three_have_voted(db, queued):
    study, _, judges = queued
    result = evaluate_panel([long_table(dict(zip(DOCTORS, range(3), strict=True))), MODEL], DOCTORS)
    doubtful = [(pair.a, pair.b) for pair in result.matching.doubtful]
    for judge in judges[:3]:
        assert send_pairs(db, study) == len(doubtful)
        assert open_bench(db, judge).left == len(doubtful)
        assert judge_all(db, judge) == doubtful
        assert open_bench(db, judge).left == 0
    assert judge_all(db, judges[3]) == []
    assert send_pairs(db, study) == 0
    overview = review_study(db, study)
    assert (overview.settled_pairs, overview.waiting_pairs) == (len(doubtful), 0)


def test_six_judges_at_once_give_each_pair_three_votes(db, queued):
    study, _, judges = queued
    with ThreadPoolExecutor(6) as pool:
        seen = [pair for own in pool.map(lambda judge: judge_all(db, judge), judges) for pair in own]
    assert {seen.count(pair) for pair in seen} == {3}
    assert review_study(db, study).waiting_pairs == 0


def test_a_judge_who_walks_away_gives_up_the_seat(db, queued, monkeypatch):
    study, _, [absent, *others] = queued
    first = open_bench(db, absent).pair
    assert [open_bench(db, judge).pair == first for judge in others[:3]] == [True, True, False]
    with pytest.raises(NotFound):
        save_vote(db, others[2], first.id, True)
    monkeypatch.setattr(judging, "SEAT_HELD", timedelta(0))
    for judge in others[:3]:
        assert open_bench(db, judge).pair == first
        save_vote(db, judge, first.id, True)
    save_vote(db, absent, first.id, False)
    save_vote(db, others[0], first.id, False)
    assert votes(db, study).select("judge", "same").rows() == [("B", 0), ("C", 1), ("D", 1)]


def test_a_panel_doctor_sees_pairs_only_when_they_can_change_no_answer(db, queued):
    study, [doctor, *_], _ = queued
    assert open_bench(db, doctor).pair is None
    make_final(db, doctor)
    pair = open_bench(db, doctor).pair
    assert pair
    with pytest.raises(InputError, match="no longer"):
        save_answer(db, doctor, own_answers(db, doctor, 0, 1)[0].id, [pair.a])
    add_cases(db, study, pl.DataFrame({"case": ["late"], "text": ["Кашель."]}))
    assert open_bench(db, doctor).pair is open_bench(db, doctor, pair.id).pair is None
    with pytest.raises(InputError, match="all your cases"):
        make_final(db, doctor)
