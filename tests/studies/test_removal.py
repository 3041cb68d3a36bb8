import re

import pytest
from sqlalchemy import func, select

from konsilium.errors import InputError
from konsilium.storage.metadata import metadata
from konsilium.web.pages.studies.inviting import issue_link
from konsilium.workflows.studies.answering import own_answers
from konsilium.workflows.studies.exports import answers_table, votes_table
from konsilium.workflows.studies.removal import delete_study, remove_member
from konsilium.workflows.studies.study import find_study, set_closed
from tests.browsers import signed_in
from tests.studies.sample import DOCTORS, filled_study, new_study


def sizes(db):
    tables = [table for table in metadata.sorted_tables if table.name.startswith("stud")]
    with db.read() as connection:
        return [connection.scalar(select(func.count()).select_from(table)) for table in tables]


def test_a_closed_study_is_deleted_whole_and_alone(db):
    filled_study(db)
    kept = sizes(db)
    study, _ = filled_study(db)
    assert all(kept) and sizes(db) == [2 * size for size in kept]
    with pytest.raises(InputError, match="Close the study"):
        delete_study(db, study)
    set_closed(db, study, True)
    delete_study(db, find_study(db, study.id))
    assert sizes(db) == kept


def test_a_removed_member_leaves_the_exports(db):
    study, members = filled_study(db)
    remove_member(db, members[DOCTORS[0]])
    remove_member(db, members["Judge 1"])
    with pytest.raises(InputError, match="dialogues"):
        remove_member(db, members["Volunteer"])
    with db.read() as connection:
        assert set(answers_table(connection, study)["rater"]) == {*DOCTORS[1:], "secret-model"}
        assert set(votes_table(connection, study)["judge"]) == {"Judge 2", "Judge 3"}


def test_links_end_with_their_member_or_study(server):
    study, doctors = new_study(server.database)
    first, second = (signed_in(server, link=issue_link(server.database, doctor)) for doctor in doctors[:2])
    analyst, here = signed_in(server, "analyst"), f"/studies/{study.id}"
    analyst.post(f"{here}/people/{doctors[0].id}/remove")
    assert (first.get("/panel").status_code, second.get("/panel").status_code) == (401, 200)
    analyst.post(f"{here}/state/closed")
    analyst.post(f"{here}/delete")
    assert (second.get("/panel").status_code, analyst.get(here).status_code) == (401, 404)


def test_a_tab_left_open_does_not_remove_an_answer(server):
    _, [doctor, *_] = new_study(server.database)
    client = signed_in(server, link=issue_link(server.database, doctor))

    def form_at(address):
        page = client.get(address).text
        action = re.search(r'action="(/panel/cases/\w+)"', page)[1]
        hidden = dict(re.findall(r'type="hidden" name="(\w+)" value="(\w+)"', page))
        return action, lambda diagnosis: client.post(action, data=hidden | {"diagnosis": diagnosis}).status_code

    address, send = form_at("/panel")
    assert [send("Грипп"), send("Грипп"), send("Ангина")] == [303, 303, 422]
    assert own_answers(server.database, doctor, 0, 1)[0].diagnoses == ["Грипп"]
    assert form_at(address)[1]("Ангина") == 303
    assert own_answers(server.database, doctor, 0, 1)[0].diagnoses == ["Ангина"]
