"""Tokens, roles, limits and the access log, over real HTTP."""

import json
import logging
import re
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from konsilium.web.limits import Limits, nests_deeper
from konsilium.web.roles import Role
from konsilium.web.tokens import issue_token, revoke_token
from tests.algorithms.patients import add, extractor
from tests.servers import running

ALLOWED = {
    "POST /api/extract": {"clinician", "analyst", "supplier"},
    "POST /api/records": {"supplier"},
    "GET /api/quality": {"analyst"},
    "GET /api/patients": {"clinician"},
    "GET /api/patients/{patient}": {"clinician"},
    "GET /api/patients/{patient}/fhir": {"clinician"},
    "GET /api/patients/{patient}/recommendations": {"clinician"},
    "GET /api/algorithms": {"clinician", "analyst"},
    "POST /api/algorithms/{name}": {"clinician", "analyst"},
    "GET /cds-services": {"clinician"},
    "POST /cds-services/konsilium": {"clinician"},
}


def bearer(secret):
    return {"Authorization": f"Bearer {secret}"}


def test_every_route_refuses_a_missing_token_and_a_wrong_role(server):
    add(server.database, "Кашель.")
    client, secrets = server.client(), {role: server.token(role) for role in Role}
    paths = client.get("/openapi.json").json()["paths"]
    assert {f"{method.upper()} {path}" for path in paths for method in paths[path]} == {*ALLOWED, "GET /health"}
    for route, roles in ALLOWED.items():
        method, path = route.format(patient="p", name="findrisc").split()
        for headers in ({}, bearer("kon_wrong"), {"Authorization": f"Basic {secrets[Role.ADMINISTRATOR]}"}):
            refused = client.request(method, path, headers=headers, json={})
            assert (refused.status_code, refused.headers["WWW-Authenticate"]) == (401, "Bearer"), route
        for role, secret in secrets.items():
            status = client.request(method, path, headers=bearer(secret), json={}).status_code
            assert status in ((200, 422) if role in {*roles, "administrator"} else (403,)), (route, role)


def test_a_token_is_stored_hashed_and_stops_when_revoked_or_expired(database):
    with running(database) as server:
        client = server.client()

        def status(secret):
            return client.get("/api/algorithms", headers=bearer(secret)).status_code

        token, secret = issue_token(database, "ward", "clinician", expires=datetime.now(UTC) + timedelta(minutes=1))
        assert status(secret) == 200
        revoke_token(database, token.id)
        assert status(secret) == 401
        assert status(issue_token(database, "ward", "clinician", expires=datetime.now(UTC))[1]) == 401
        with server.database.read() as connection:
            assert secret[4:] not in repr(connection.exec_driver_sql("SELECT * FROM tokens").all())


def test_rates_are_limited_for_each_token_and_failures_lock_nobody_out(tmp_path):
    with running(tmp_path / "k.db", limits=Limits(requests_per_minute=3, failures_per_minute=2)) as server:
        stranger, busy, other = server.client(), server.client("analyst"), server.client("analyst")
        assert [stranger.get("/api/algorithms").status_code for _ in range(3)] == [401, 401, 429]
        replies = [busy.get("/api/algorithms") for _ in range(4)]
        assert [reply.status_code for reply in replies] == [200, 200, 200, 429]
        assert 0 < int(replies[-1].headers["Retry-After"]) <= 20
        assert other.get("/api/algorithms").status_code == 200


def test_size_and_nesting_are_limited(tmp_path):
    limits = Limits(upload_bytes=20_000, json_bytes=2_000)
    with running(tmp_path / "k.db", limits=limits, extractor=extractor()) as server:
        client = server.client("supplier")

        def status(path, content):
            return client.post(path, content=content, headers={"Content-Type": "application/json"}).status_code

        note = json.dumps({"text": "[" * 3_000}).encode()
        assert status("/api/extract", note) == status("/api/extract", iter([note[:1500], note[1500:]])) == 413
        assert status("/api/records", iter([b" " * 15_000] * 2)) == 413
        assert status("/api/records", b"[" * 5_000 + b"]" * 5_000) == status("/api/extract", b'{"a":' * 100) == 413
        assert status("/api/extract", json.dumps({"text": '\\"[' * 200}).encode()) == 200


def depth(value):
    inside = value.values() if isinstance(value, dict) else value if isinstance(value, list) else None
    return 0 if inside is None else 1 + max(map(depth, inside), default=0)


TRICKY = st.text('[]{}"\\я', max_size=6)


@given(st.recursive(TRICKY, lambda inner: st.lists(inner) | st.dictionaries(TRICKY, inner)), st.integers(0, 3))
def test_nesting_is_measured_as_a_parser_would(value, limit):
    assert nests_deeper(json.dumps(value, ensure_ascii=False).encode(), limit) == (depth(value) > limit)


def test_the_log_says_who_read_whom_and_holds_no_text_or_secret(server, caplog):
    @server.app.post("/api/broken")
    def broken(body: dict):
        raise ValueError(body["text"])

    caplog.set_level(logging.INFO, logger="konsilium")
    add(server.database, "Кашель.", patient="p17")
    client = server.client("administrator", "ward 3")
    client.get("/api/patients/p17")
    client.get("/api/patients/Sidorov?on=Sidorov")
    client.get("/api/patients/Sidorov")
    client.get("/Sidorov")
    client.post("/api/extract", json={"text": "Sidorov"})
    assert "Sidorov" not in client.post("/api/extract", json={"text": ["Sidorov"]}).text
    failed = client.post("/api/broken", json={"text": "Sidorov"})
    assert (failed.status_code, "Sidorov" in failed.text) == (500, False)
    client.get("/health")
    logged = [record.getMessage() for record in caplog.records if record.name.startswith("konsilium")]
    first = json.loads(logged[0])
    assert (first["name"], first["route"], first["patient"]) == ("ward 3", "/api/patients/{patient}", "p17")
    assert len(logged) >= 8
    assert not re.search("Sidorov|kon_", "".join(logged))


def test_the_reference_loads_nothing_from_other_hosts(server):
    page = server.client().get("/docs")
    assert all(route in page.text for route in ALLOWED)
    assert not re.search(r"https?:|//|<script", page.text)
    assert page.headers["Content-Security-Policy"].startswith("default-src 'none'")
    assert server.client().get("/redoc").status_code == 404


@pytest.mark.parametrize("path", ["/health", "/api/patients"])
def test_no_reply_may_be_cached(server, path):
    assert server.client().get(path).headers["Cache-Control"] == "no-store"
