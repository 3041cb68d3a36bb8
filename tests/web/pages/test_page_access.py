import re
from datetime import UTC, datetime, timedelta

import pytest

from konsilium.web.pages.passes import administrator_link, invite, new_link
from konsilium.web.pages.site import ROUTERS
from konsilium.web.roles import Role
from konsilium.web.tokens import revoke_token
from tests.browsers import link_for, signed_in
from tests.servers import running

# Who may open what, besides the administrator. The longest prefix decides.
WHO = {
    "/evaluate": {"analyst"},
    "/runs": {"analyst"},
    "/quality": {"analyst"},
    "/studies": {"analyst"},
    "/patients": {"clinician"},
    "/patients/note": {"clinician", "analyst"},
    "/people": set(),
    "/panel": {"doctor"},
    "/chat": {"doctor", "volunteer"},
}
OPEN_TO_ALL = {"/enter/{secret}", "/language/{language}"}
ANY_ROLE = {"/", "/leave"}
ROUTES = [
    (method, route.path)
    for router in ROUTERS
    for route in router.routes
    for method in route.methods
    if route.path not in OPEN_TO_ALL
]
STALE = "This form is out of date"
WRONG_ROLE = "Your role does not open this page"


def filled(path):
    return re.sub(r"{.*?}", "1", path)


@pytest.fixture(scope="module")
def clients(tmp_path_factory):
    with running(tmp_path_factory.mktemp("access") / "k.db") as server:
        yield server, {role: signed_in(server, role) for role in Role}


def test_every_route_refuses_a_stranger_and_an_api_token(clients):
    server, _ = clients
    token = server.token(Role.ADMINISTRATOR)
    strangers = [server.client(), server.client(Role.ADMINISTRATOR), server.client()]
    strangers[2].cookies["konsilium_session"] = token
    assert len(ROUTES) > 30
    for method, path in ROUTES:
        for client in strangers:
            reply = client.request(method, filled(path))
            assert (reply.status_code, "Sign in with your link" in reply.text) == (401, True), path


@pytest.mark.parametrize("role", Role)
def test_every_route_admits_only_its_roles(clients, role):
    for method, path in (route for route in ROUTES if route[1] not in ANY_ROLE):
        allowed = WHO[max((prefix for prefix in WHO if path.startswith(prefix)), key=len)] | {"administrator"}
        reply = clients[1][role].request(method, filled(path))
        if role in allowed:
            assert reply.status_code < 500 and WRONG_ROLE not in reply.text, path
        else:
            assert reply.status_code == 403 and WRONG_ROLE in reply.text, path


def test_every_form_needs_its_own_sessions_token_and_origin(clients):
    server, others = clients
    client = signed_in(server, Role.ADMINISTRATOR)
    own = client.headers.pop("X-CSRF-Token")
    attempts = [
        {},
        {"data": {"csrf": "неверный"}},
        {"data": {"csrf": others[Role.ADMINISTRATOR].headers["X-CSRF-Token"]}},
        {"data": {"csrf": own}, "headers": {"Sec-Fetch-Site": "same-site"}},
        {"data": {"csrf": own}, "headers": {"Origin": "null"}},
    ]
    for method, path in (route for route in ROUTES if route[0] != "GET"):
        for attempt in attempts:
            reply = client.request(method, filled(path), **attempt)
            assert reply.status_code == 403 and STALE in reply.text, (path, attempt)
    assert client.post("/leave", data={"csrf": own}, headers={"Origin": server.url}).status_code == 303


def test_a_one_time_link_outlives_previews_and_works_once(database):
    with running(database) as server:
        replaced = administrator_link(server.database, only_first=True)
        link = administrator_link(server.database, only_first=True)
        client = server.client()
        assert client.get(replaced).status_code == 401
        assert [client.get(link).status_code for _ in range(2)] == [200, 200] and not client.cookies
        assert client.post(link, headers={"Sec-Fetch-Site": "cross-site"}).status_code == 403
        cookie = client.post(link).headers["Set-Cookie"]
        assert "HttpOnly" in cookie and "SameSite=lax" in cookie
        assert client.get("/people").status_code == 200
        assert (client.get(link).headers["Location"], client.get(replaced).status_code) == ("/", 401)
        assert server.client().post(link).status_code == 401
        assert administrator_link(server.database, only_first=True) is None


def test_the_command_gives_a_new_link(server, run):
    link = run("link", "--db", server.db, "--url", server.url).stdout.strip()
    assert signed_in(server, link=link).get("/people").status_code == 200


def test_the_cookie_is_secure_behind_an_https_proxy(server):
    reply = server.client().post(link_for(server, Role.ANALYST), headers={"X-Forwarded-Proto": "https"})
    assert "Secure" in reply.headers["Set-Cookie"]


def test_a_link_is_no_token_and_no_session(server):
    secret = link_for(server, Role.ADMINISTRATOR).rpartition("/")[2]
    client = server.client()
    client.cookies["konsilium_session"] = secret
    assert client.get("/").status_code == 401
    assert client.get("/api/patients", headers={"Authorization": f"Bearer {secret}"}).status_code == 401


@pytest.mark.parametrize("end", [revoke_token, new_link])
def test_withdrawing_or_replacing_a_link_ends_its_sessions(server, end):
    person, link = invite(server.database, "Анна", Role.ANALYST)
    client = signed_in(server, link=link)
    assert signed_in(server, link=link).get("/runs").status_code == 200
    end(server.database, person.id)
    assert (client.get("/runs").status_code, client.post(link).status_code) == (401, 401)


def test_an_expired_link_and_a_closed_session_are_dead(server):
    expired = link_for(server, Role.ANALYST, expires=datetime.now(UTC) - timedelta(seconds=1))
    assert "has expired" in server.client().post(expired).text
    client = signed_in(server, Role.ANALYST)
    session = client.cookies["konsilium_session"]
    client.post("/leave")
    assert server.client().get("/runs", headers={"Cookie": f"konsilium_session={session}"}).status_code == 401


@pytest.mark.parametrize("back", ["//other.invalid", "/\\other.invalid", "https://other.invalid", "/\t/other.invalid"])
def test_the_language_switch_leads_only_to_this_site(clients, back):
    assert clients[0].client().get("/language/ru", params={"back": back}).headers["Location"] == "/"
