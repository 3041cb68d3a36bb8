import json
import shutil
import socket
import ssl
import subprocess
import threading
import time
from collections import Counter
from email.utils import formatdate

import pytest

from konsilium.errors import InputError
from konsilium.trials import calling
from konsilium.trials.systems.service import retry_after
from konsilium.workflows.trial import run_trial
from tests.trials.services import echo, journal, matrix, serving, write_cases, write_plan


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(calling, "_FIRST_PAUSE", 0.005)


def unruly(handler, case, attempt):
    fate = case["n"] % 15
    if fate == 0:
        handler.reply({"error": "age out of range"})
    elif fate == 1:
        handler.reply({"error": "no such code"}, 422)
    elif fate == 2 or (fate == 3 and attempt == 1):
        handler.reply({"error": "out of memory"}, 500)
    elif fate == 4 or (fate == 5 and attempt == 1):
        handler.send_response(200)
        handler.send_header("Content-Length", "1000")
        handler.end_headers()
        for _ in range(1000):  # a byte at a time never trips a socket's own time-out
            handler.wfile.write(b" ")
            time.sleep(0.05)
    elif fate == 6 and attempt <= 3:
        handler.reply({}, 429, Retry_After=0)
    elif fate == 7 and attempt == 1:
        handler.close_connection = True
    elif fate == 8 and attempt == 1:
        handler.reply(b"0.1", Content_Length=50, Connection="close")
    elif fate == 9:
        handler.reply({"score": "high"})
    elif fate == 10 and attempt == 1:
        time.sleep(3)
    else:
        echo(handler, case, attempt)


def test_an_unruly_service_leaves_one_outcome_a_case_and_the_right_matrix(tmp_path):
    cases = write_cases(tmp_path, 90)
    with serving(unruly) as service:
        trial = run_trial(write_plan(tmp_path, service.url, timeout=1, retries=1, concurrency=24), tmp_path / "out")
    result = trial.evaluation["risk"]
    assert Counter(entry["case"] for entry in journal(tmp_path / "out")) == {f"c{n}": 1 for n, _, _ in cases}
    assert result.confusion == matrix(case for case in cases if case[0] % 15 not in (0, 1, 2, 4, 9))
    assert result.refused == 12
    assert set(result.missing_cases) == {f"c{n}" for n in range(90) if n % 15 in (2, 4, 9)}
    assert trial.calls[0].faults == {"error": 6, "timeout": 6, "unreadable": 6}
    assert trial.calls[0].attempts == len(service.requests)
    assert trial.finished and trial.passed is False


def test_only_the_inputs_are_sent_in_shuffled_order(tmp_path):
    cases = write_cases(tmp_path)
    with serving() as service:
        trial = run_trial(write_plan(tmp_path, service.url, concurrency=1), tmp_path / "out")
    sent = [case for _, case, _ in service.requests]
    assert sorted(sent, key=lambda case: case["n"]) == [{"n": n, "x": x} for n, x, _ in cases] != sent
    assert all(type(case["n"]) is int for case in sent)
    assert trial.passed and trial.evaluation["risk"].confusion == matrix(cases)


def test_every_line_waits_for_retry_after(tmp_path):
    write_cases(tmp_path, 30)
    told = []

    def throttle(handler, case, attempt):
        with handler.server.lock:
            is_first = not told and not told.append(time.monotonic())
        if is_first:
            return handler.reply({}, 429, Retry_After=1)
        time.sleep(0.3 if time.monotonic() < told[0] + 0.9 else 0)
        return echo(handler, case, attempt)

    with serving(throttle) as service:
        assert run_trial(write_plan(tmp_path, service.url, retries=0), tmp_path / "out").passed
    assert sum(moment < told[0] + 1 for moment, _, _ in service.requests) <= 4


def test_retry_after_as_seconds_or_a_date():
    assert retry_after("7") == 7
    assert retry_after(formatdate(time.time() + 60, usegmt=True)) == pytest.approx(60, abs=5)
    assert retry_after("soon") is None


def test_a_long_wait_stops_the_run_and_the_next_one_finishes(tmp_path):
    write_cases(tmp_path)
    with serving(lambda handler, *_: handler.reply({}, 429, Retry_After=86400)) as service:
        plan = write_plan(tmp_path, service.url)
        assert not run_trial(plan, tmp_path / "out").finished
        assert len(service.requests) <= 4
        service.behave = echo
        assert run_trial(plan, tmp_path / "out").passed


def test_calls_overlap_up_to_the_concurrency_and_keep_to_the_rate(tmp_path):
    write_cases(tmp_path, 16)
    together = threading.Barrier(8, timeout=10)
    with serving(lambda *call: (together.wait(), echo(*call))) as service:
        assert (
            run_trial(write_plan(tmp_path, service.url, concurrency=8, retries=0), tmp_path / "a").calls[0].answered
            == 16
        )
        service.behave, start = echo, time.monotonic()
        run_trial(write_plan(tmp_path, service.url, rate=30), tmp_path / "b")
    assert service.requests[-1][0] - start >= 15 / 30


def test_a_service_that_is_down_is_not_asked_to_the_end(tmp_path):
    cases = write_cases(tmp_path, 200)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        port = reserved.getsockname()[1]
        plan = write_plan(tmp_path, f"http://127.0.0.1:{port}/predict")
        trial = run_trial(plan, tmp_path / "out")
    assert trial.evaluation["risk"].missing == 200 and trial.calls[0].not_asked > 180 and trial.passed is False
    with serving(port=port):
        trial = run_trial(plan, tmp_path / "out")
    assert trial.evaluation["risk"].confusion == matrix(cases) and trial.calls[0].asked_again == 0


def test_a_failure_stands_until_it_is_retried_on_request(tmp_path):
    write_cases(tmp_path)
    with serving(lambda h, case, n: h.reply({}, 500) if (case["n"], n) == (7, 1) else echo(h, case, n)) as service:
        plan = write_plan(tmp_path, service.url, retries=0)
        assert [run_trial(plan, tmp_path / "out").passed for _ in range(2)] == [False, False]
        trial = run_trial(plan, tmp_path / "out", retry_failed=True)
    assert trial.passed and trial.calls[0].asked_again == 1 and len(service.requests) == 61


def test_neither_a_redirect_nor_a_proxy_takes_cases_elsewhere(tmp_path, monkeypatch):
    write_cases(tmp_path, 10)
    with serving() as other, serving(lambda handler, *_: handler.reply({}, 307, Location=other.url)) as service:
        for name in ("http_proxy", "HTTP_PROXY", "all_proxy"):
            monkeypatch.setenv(name, other.url)
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        trial = run_trial(write_plan(tmp_path, service.url), tmp_path / "out")
    assert service.requests and not other.requests
    assert "redirects" in trial.calls[0].obstacle


def test_the_token_is_sent_and_stored_nowhere(tmp_path, run):
    write_cases(tmp_path, 20)

    def blab(handler, case, attempt):
        header = handler.headers["Authorization"]
        replies = [({"error": header}, 200), ({"seen": header}, 500), (header.encode(), 200)]
        handler.reply(*(replies[case["n"]] if case["n"] < 3 else ({"score": case["x"], "debug": [header]},)))

    with serving(blab) as service:
        plan = write_plan(tmp_path, service.url, token_env="RISK_TOKEN", retries=0)
        with pytest.raises(InputError, match="RISK_TOKEN"):
            run_trial(plan, tmp_path / "out")
        done = run(
            "trial", plan, "--out", tmp_path / "out", "--json", "--no-documents", env={"RISK_TOKEN": "t0ps3cret"}
        )
    assert {headers["Authorization"] for _, _, headers in service.requests} == {"Bearer t0ps3cret"}
    stored = "".join(path.read_text("utf-8") for path in (tmp_path / "out").rglob("*") if path.is_file())
    assert "[token]" in stored and "t0ps3cret" not in stored + done.stdout + done.stderr


def test_other_shapes_of_request_and_reply(tmp_path):
    cases = write_cases(tmp_path, 20)

    def nested(handler, case, attempt):
        assert case["note"] == f"case {case['data'][0]['n']}" and case["model"] == "v2"
        handler.reply({"results": [{"risk": case["data"][0]["x"]}]})

    shapes = {"request": {"model": "v2", "data": ["{*}"], "note": "case {n}"}, "reply": {"score": "results.0.risk"}}
    with serving(nested) as service:
        trial = run_trial(write_plan(tmp_path, service.url, **shapes), tmp_path / "out")
    assert trial.evaluation["risk"].confusion == matrix(cases)


def test_https_needs_a_trusted_certificate(tmp_path):
    if not shutil.which("openssl"):
        pytest.skip("openssl is not installed")
    write_cases(tmp_path, 10)
    words = (
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key.pem -out ca.pem -subj /CN=test"
    )
    subprocess.run(["openssl", *words.split(), "-addext", "subjectAltName=IP:127.0.0.1"], cwd=tmp_path, check=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "ca.pem", tmp_path / "key.pem")
    with serving() as service:
        accept = service.get_request
        service.get_request = lambda: (context.wrap_socket(accept()[0], server_side=True), None)
        url = service.url.replace("http:", "https:")
        assert "CERTIFICATE" in run_trial(write_plan(tmp_path, url), tmp_path / "out").calls[0].obstacle
        assert not service.requests
        assert run_trial(write_plan(tmp_path, url, ca_file="ca.pem"), tmp_path / "out").calls[0].answered == 10


@pytest.mark.parametrize("how", ["kill", "terminate"])
def test_resuming_after_a_kill_asks_no_recorded_case_again(tmp_path, executable, run, how):
    cases = write_cases(tmp_path, 200)
    halfway, go_on = threading.Event(), threading.Event()

    def hold(handler, case, attempt):
        if len(handler.server.requests) > 100:
            halfway.set()
            go_on.wait(30)
            time.sleep(0.02)
        echo(handler, case, attempt)

    with serving(hold) as service:
        words = ["trial", write_plan(tmp_path, service.url), "--out", tmp_path / "out", "--json", "--no-documents"]
        with subprocess.Popen([executable, *words], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            assert halfway.wait(60)
            with pytest.raises(InputError, match="running already"):
                run_trial(words[1], words[3])
            getattr(process, how)()
            go_on.set()
        recorded = {entry["case"][1:] for entry in journal(tmp_path / "out")}
        with (tmp_path / "out" / "journal.jsonl").open("a") as file:
            file.write('{"algorithm":"risk","ca')
        service.behave = echo
        done = run(*words)
    twice = {case for case, count in service.asked.items() if count > 1}
    assert 96 <= len(recorded) < 200 and not twice & recorded
    assert len(twice) <= (4 if how == "kill" else 0)
    assert (
        len({headers["Idempotency-Key"] for _, _, headers in service.requests}) == len(journal(tmp_path / "out")) == 200
    )
    assert tuple(json.loads(done.stdout)["algorithms"][0]["confusion"].values()) == matrix(cases)
