import re
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import update

from konsilium.storage.access_tables import tokens
from konsilium.web.pages.site import ROUTERS
from konsilium.web.pages.studies.inviting import issue_link
from konsilium.workflows.studies.answering import own_answers
from konsilium.workflows.studies.members import Duty, add_members, find_member
from konsilium.workflows.studies.models import add_model_answers
from konsilium.workflows.studies.scoring import send_pairs
from tests.browsers import signed_in
from tests.studies.sample import LISTS, MODEL, REFERENCE, answer_all, new_study


@pytest.fixture
def midway(server):
    """Two doctors and the model have answered; the first doctor has not."""
    study, doctors = new_study(server.database)
    for place in (1, 2):
        answer_all(server.database, doctors[place], place)
    add_model_answers(server.database, study, MODEL)
    assert send_pairs(server.database, study)
    return study, doctors


def test_no_route_shows_a_doctor_what_others_wrote(server, midway):
    study, doctors = midway
    [judge] = add_members(server.database, study, ["Judge"], Duty.JUDGE)
    judges_page = signed_in(server, link=issue_link(server.database, judge)).get("/panel/pairs").text
    assert not re.search("Врач [123]|secret-model|hint-", judges_page)
    analyst = signed_in(server, "analyst")
    real = {
        "study_id": study.id,
        "member_id": doctors[1].id,
        "case_id": own_answers(server.database, doctors[1], 0, 1)[0].id,
        "pair_id": re.search(r"/panel/pairs/(\w+)", judges_page)[1],
        "run": analyst.post(f"/studies/{study.id}/report").headers["location"].rpartition("/")[2],
        "table": "answers",
        "suffix": "csv",
    }
    server.app.state.services.runner.wait(real["run"])
    routes = [(method, route.path_format) for router in ROUTERS for route in router.routes for method in route.methods]
    routes += [(method, path) for path, methods in server.app.openapi()["paths"].items() for method in methods]
    calls = [
        (method, re.sub(r"{(\w+)}", lambda name: real.get(name[1], real["run"]), path))
        for method, path in routes
        if path != "/leave"
    ]
    hidden = {REFERENCE, "secret-model", "hint-", "Врач 2", "Врач 3"}
    hidden |= {diagnosis for lists in LISTS.values() for own in lists[1:] for diagnosis in own}

    def found(client, calls):
        text = "".join(client.request(*call, follow_redirects=True).text for call in calls)
        return {secret for secret in hidden if secret in text}

    doctor = signed_in(server, link=issue_link(server.database, doctors[0]))
    assert found(doctor, calls) == set()
    for secret in (server.token("doctor"), doctor.cookies["konsilium_session"]):
        doctor.headers["Authorization"] = f"Bearer {secret}"
        assert found(doctor, calls) == set()
    assert found(analyst, [call for call in calls if call[0] == "GET"]) == hidden - {REFERENCE}


def test_a_link_ends_when_it_expires_or_is_revoked_and_a_new_one_keeps_the_answers(server, midway):
    study, [_, doctor, _] = midway
    analyst, path = signed_in(server, "analyst"), f"/studies/{study.id}/people/{doctor.id}"

    def renewed():
        link = re.search(r'value="(http[^"]+)"', analyst.post(path + "/renew").text)[1]
        client = signed_in(server, link=link)
        assert "My answers: 6 saved" in client.get("/panel").text
        return client, link

    def expire():
        own = tokens.c.id == find_member(server.database, doctor.id).token
        with server.database.write() as connection:
            past = datetime.now(UTC).replace(tzinfo=None) - timedelta(seconds=1)
            connection.execute(update(tokens).where(own).values(expires=past))

    for end in (expire, renewed, lambda: analyst.post(path + "/revoke")):
        client, link = renewed()
        end()
        assert client.get("/panel").status_code == client.post(link).status_code == 401


def test_an_empty_list_is_saved_only_on_purpose(server, midway):
    doctor = signed_in(server, link=issue_link(server.database, midway[1][0]))
    path = re.search(r"/panel/cases/\w+", doctor.get("/panel").text)[0]
    assert doctor.post(path, data={"diagnosis": ["", " "]}).status_code == 422
    refused = doctor.post(path, data={"diagnosis": ["отит", ""], "none": "yes"})
    assert (refused.status_code, 'value="отит"' in refused.text) == (422, True)
    assert doctor.post("/panel/cases/unknown", data={"none": "yes"}).status_code == 404
    assert doctor.post(path, data={"none": "yes"}).status_code == 303
