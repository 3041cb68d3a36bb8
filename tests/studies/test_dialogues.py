import re
import time

from sqlalchemy import select

from konsilium.storage.metadata import metadata
from konsilium.web.pages.studies.inviting import issue_link
from konsilium.workflows.studies.exports import cases_table
from konsilium.workflows.studies.members import Duty, add_members
from konsilium.workflows.studies.study import create_study
from tests.browsers import signed_in
from tests.chat_server import ChatServer, Raw
from tests.servers import running

PHONE = "+7 916 123-45-67"


def joined(server, study, name, duty):
    [member] = add_members(server.database, study, [name], duty)
    return signed_in(server, link=issue_link(server.database, member))


def begin(client):
    page = client.post("/chat", data={"consent": "yes"}, follow_redirects=True).text
    assert "This is a study, not medical care" in page
    return re.search(r'data-poll="(/chat/\w+)"', page)[1]


def wait_for(client, path, text):
    deadline = time.monotonic() + 60
    while text not in client.get(path).text:
        assert time.monotonic() < deadline, text
        time.sleep(0.05)


def cases(server, study):
    with server.database.read() as connection:
        return cases_table(connection, study).rows()


def stored(server):
    with server.database.read() as connection:
        return str([connection.execute(select(table)).all() for table in metadata.sorted_tables])


def test_a_dialogue_with_a_model_is_masked_survives_a_failure_and_a_restart_and_becomes_a_case(database):
    replies = iter([Raw(400), f"Давно? Звоните {PHONE}"])
    with ChatServer(lambda _: next(replies)) as model:
        with running(database, dialogue_model=model.model()) as server:
            study = create_study(server.database, "Диалоги")
            volunteer = joined(server, study, "V1", Duty.MODELS_VOLUNTEER)
            assert volunteer.post("/chat").status_code == 422
            path = begin(volunteer)
            for _ in range(2):
                volunteer.post(path, data={"message": f"Кашляю.\nВрач: мой телефон {PHONE}"})
            wait_for(volunteer, path, "The model did not reply")
            assert volunteer.post(path + "/finish").status_code == 422
            port = volunteer.base_url.port
            cookies, headers = volunteer.cookies, volunteer.headers
        with running(database, port, dialogue_model=model.model()) as server:
            volunteer = server.client()
            volunteer.cookies, volunteer.headers = cookies, headers
            wait_for(volunteer, path, "Давно?")
            assert volunteer.post(path + "/finish").status_code == 303
            text = "Пациент: Кашляю. Врач: мой телефон [ТЕЛЕФОН]\nВрач: Давно? Звоните [ТЕЛЕФОН]"
            assert cases(server, study) == [("dialogue-1", text, "model")]
            assert "123-45" not in stored(server) + str(model.requests)
    assert len(model.requests) == 2


def test_a_dialogue_with_a_doctor_is_theirs_alone(database):
    with running(database) as server:
        study = create_study(server.database, "Диалоги")
        volunteer, stranger = (joined(server, study, name, Duty.DOCTORS_VOLUNTEER) for name in ("V1", "V2"))
        doctor, second = (joined(server, study, name, Duty.INTERVIEWER) for name in ("D1", "D2"))
        panel = joined(server, study, "P", Duty.PANEL)
        path, strangers = begin(volunteer), begin(stranger)
        volunteer.post(path, data={"message": "Болит ухо."})
        assert begin(doctor) == path
        assert "Nobody is waiting" in second.post("/chat", follow_redirects=True).text
        for client in (stranger, second, panel):
            replies = [client.get(path), *(client.post(path + end, data={"message": "x"}) for end in ("", "/discard"))]
            assert all(reply.is_client_error and "Болит" not in reply.text for reply in replies)
        doctor.post(path, data={"message": "Какое?"})
        doctor.post(path + "/finish")
        assert cases(server, study) == [("dialogue-1", "Пациент: Болит ухо.\nВрач: Какое?", "human")]
        assert "Какое?" in panel.get("/panel").text
        assert volunteer.post(path, data={"message": "Левое."}).status_code == 422

        stranger.post(strangers, data={"message": "Передумал."})
        assert "Передумал" in stored(server)
        stranger.post(strangers + "/discard")
        assert "Передумал" not in stored(server)


def test_there_is_no_default_model(server):
    study = create_study(server.database, "Диалоги")
    invitation = {"names": "V", "duty": "models_volunteer", "days": "1"}
    assert signed_in(server, "analyst").post(f"/studies/{study.id}/people", data=invitation).status_code == 422
    reply = joined(server, study, "V", Duty.MODELS_VOLUNTEER).post("/chat", data={"consent": "yes"})
    assert "No model is connected" in reply.text
