import logging
import sqlite3
import threading
import time
from email.utils import formatdate

import pytest

from konsilium import InputError
from konsilium.descriptions import validate_description
from konsilium.llm import retrying
from konsilium.llm.client import FAILURES_IN_A_ROW, ChatClient
from konsilium.llm.messages import CallFailed, Message, Usage
from konsilium.llm.settings import ChatModel
from tests.chat_server import ChatServer, Raw, completion

BOTH = pytest.mark.parametrize("api", ["openai", "gigachat"])


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(retrying, "FIRST_PAUSE", 0.001)


def chat(text):
    return [Message("user", text)]


def echo(messages):
    return messages[-1]["content"].upper()


def in_turn(*replies):
    queue = iter(replies)
    return lambda _: next(queue)


def complete(server, text="кашель", **settings):
    with ChatClient(server.model(**settings)) as client:
        return client.complete(chat(text))


@BOTH
def test_a_reply_carries_its_version_and_tokens(api):
    with ChatServer(echo) as server:
        reply = complete(server, api=api, max_tokens=7, temperature=0.5, extra={"top_p": 0.9})
    assert (reply.text, reply.version, reply.input_tokens, reply.output_tokens) == ("КАШЕЛЬ", "test-model-2025", 11, 5)
    assert server.requests[0].path == "/v1/chat/completions"
    assert server.requests[0].body == {
        "model": "test-model",
        "messages": [{"role": "user", "content": "кашель"}],
        "max_tokens": 7,
        "temperature": 0.5,
        "top_p": 0.9,
    }


@BOTH
def test_the_environment_names_no_host_and_lends_no_key(api, monkeypatch, caplog):
    caplog.set_level(logging.DEBUG)
    with ChatServer(echo) as server, ChatServer(echo) as stranger:
        for name in ("OPENAI_BASE_URL", "GIGACHAT_BASE_URL", "GIGACHAT_AUTH_URL", "HTTP_PROXY", "ALL_PROXY"):
            monkeypatch.setenv(name, stranger.url)
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
            monkeypatch.setenv(f"OPENAI_{name}", "private")
        for name in ("CREDENTIALS", "ACCESS_TOKEN", "USER", "PASSWORD"):
            monkeypatch.setenv(f"GIGACHAT_{name}", "private")
        monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Token: private\nAuthorization: private")
        complete(server, "patient words", api=api)
    assert stranger.requests == []
    assert "private" not in str(server.requests)
    assert "authorization" not in server.requests[0].headers
    assert "patient words" not in caplog.text.lower()


@BOTH
def test_a_redirect_is_not_followed(api):
    with ChatServer(echo) as stranger:
        moved = Raw(307, headers={"Location": stranger.url + "/chat/completions"})
        with ChatServer(lambda _: moved) as server, pytest.raises(InputError, match="Redirects"):
            complete(server, api=api)
    assert stranger.requests == []


def test_yandex_gets_its_folder_and_is_told_not_to_log(monkeypatch):
    monkeypatch.setenv("YANDEX_KEY", "abc\n")
    with ChatServer(echo) as server:
        complete(server, name="gpt://b1gfolder/yandexgpt/latest", key_env="YANDEX_KEY")
    sent = server.requests[0].headers
    assert (sent["authorization"], sent["openai-project"]) == ("Bearer abc", "b1gfolder")
    assert sent["x-data-logging-enabled"] == "false"


def test_gigachat_trades_its_key_for_a_token_and_renews_it(monkeypatch):
    monkeypatch.setenv("GIGA_KEY", "a2V5")
    tokens = in_turn(*(Raw(body={"access_token": token, "expires_at": 1}) for token in ("old", "new")))
    with ChatServer(in_turn("1", Raw(401), completion("нет", "blacklist")), tokens) as server:
        model = server.model(api="gigachat", key_env="GIGA_KEY", auth_url=server.url + "/oauth", scope="CORP")
        with ChatClient(model) as client:
            assert [client.complete(chat("?")).finish for _ in range(2)] == ["stop", "refused"]
    keys = [request.headers["authorization"] for request in server.requests]
    assert keys == ["Basic a2V5", "Bearer old", "Bearer old", "Basic a2V5", "Bearer new"]
    assert server.requests[0].body == "scope=CORP"
    assert 0 < server.requests[1].body["temperature"] < 0.001


@BOTH
def test_passing_faults_are_retried_after_the_pause_asked_for(api):
    busy = Raw(429, headers={"Retry-After": "0.2"})
    with ChatServer(in_turn(busy, Raw(503), Raw(body="<html>"), completion("", "error"), "ok")) as server:
        start = time.monotonic()
        assert complete(server, api=api, retries=4).text == "ok"
        assert time.monotonic() - start >= 0.2


def test_retry_after_may_be_a_date_and_a_long_wait_is_a_failure():
    def pause(header):
        return retrying.pause_after(CallFailed("", 429, header), 0)

    assert pause(formatdate(time.time() + 30, usegmt=True)) == pytest.approx(30, abs=5)
    assert pause("3600") is None


@BOTH
def test_a_refused_request_is_not_retried_and_its_text_is_not_repeated(api):
    error = {"error": {"message": "too long: Иванов", "code": "context_length_exceeded"}}
    with ChatServer(lambda _: Raw(400, error)) as server, pytest.raises(CallFailed, match=r"^HTTP 400") as failure:
        complete(server, api=api)
    assert len(server.requests) == 1
    assert "Иванов" not in str(failure.value)


@BOTH
def test_a_stalled_server_times_out(api):
    with ChatServer(lambda _: time.sleep(0.5) or "late") as server, pytest.raises(CallFailed, match="timeout"):
        complete(server, api=api, timeout=0.05, retries=0)


def test_a_wrong_key_stops_the_run():
    with ChatServer(lambda _: time.sleep(0.02) or Raw(401)) as server, ChatClient(server.model()) as client:
        with pytest.raises(InputError, match="Check the key"):
            client.complete_all([chat(str(number)) for number in range(500)])
        assert len(server.requests) < 100


def test_a_server_that_goes_down_is_left_alone_and_the_run_resumes(tmp_path):
    chats = [chat(f"case {number}") for number in range(200)]
    with ChatServer(lambda m: echo(m) if len(server.requests) <= 10 else time.sleep(0.005) or Raw(500)) as server:
        with ChatClient(server.model(retries=0, concurrency=1), tmp_path / "cache") as client:
            first = Usage.of(client.complete_all(chats))
            asked, server.answer = len(server.requests), echo
            second = client.complete_all(chats)
        assert (first.replies, first.failed) == (10, 190)
        assert 10 + FAILURES_IN_A_ROW <= asked < 150
        assert len(server.requests) - asked == 190
    assert [reply.text for reply in second] == [f"CASE {number}" for number in range(200)]
    assert (Usage.of(second).cached, Usage.of(second).input_tokens) == (10, 190 * 11)


def test_calls_run_side_by_side():
    meeting = threading.Barrier(6, timeout=20)

    def answer(messages):
        meeting.wait()
        return echo(messages)

    with ChatServer(answer) as server, ChatClient(server.model(concurrency=6, retries=0)) as client:
        assert [reply.text for reply in client.complete_all([chat(letter) for letter in "abcdef"])] == list("ABCDEF")


def test_the_cache_tells_requests_apart(tmp_path):
    with ChatServer(echo) as server:

        def calls(repeats=None, fresh=False, **settings):
            before = len(server.requests)
            with ChatClient(server.model(**settings), tmp_path / "cache", fresh=fresh) as client:
                client.complete_all([chat("a"), chat("a")], repeats=repeats)
            return len(server.requests) - before

        assert [calls(), calls(), calls(timeout=9), calls([0, 1]), calls(fresh=True)] == [1, 0, 0, 1, 1]
        assert [calls(name="other"), calls(temperature=1), calls(extra={"seed": 1})] == [1, 1, 1]


@pytest.mark.parametrize("script", ["PRAGMA user_version = 2", "CREATE TABLE patients (id)"])
def test_a_newer_cache_or_another_database_is_refused(tmp_path, script):
    sqlite3.connect(tmp_path / "cache").executescript(script).connection.close()
    with pytest.raises(InputError, match="not a cache"):
        ChatClient(ChatModel(name="m", url="http://model.invalid"), tmp_path / "cache")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({}, "url: must be given"),
        ({"url": "localhost:8000"}, "full address"),
        ({"url": "https://me:secret@model.invalid"}, "no password"),
        ({"url": "http://model.invalid", "key_env": "sk-secret"}, "key_env"),
        ({"url": "http://model.invalid", "extra": {"stream": True}}, "may not set stream"),
    ],
)
def test_bad_settings_are_named_without_echoing_a_secret(settings, message):
    with pytest.raises(InputError, match=message) as error:
        validate_description({"name": "m"} | settings, ChatModel, "model.toml")
    assert "secret" not in str(error.value)
