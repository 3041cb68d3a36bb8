import itertools
import json
import subprocess
import threading
from importlib.resources import files

import polars as pl
import pytest

from konsilium import InputError
from konsilium.panel.evaluation import evaluate_panel
from konsilium.trials.asking.run import ask_model
from tests.chat_server import ChatServer, Raw, completion

DIALOGUES = files("konsilium") / "examples" / "ask_dialogues.csv"


def cases(*texts):
    return pl.DataFrame({"case": range(1, len(texts) + 1), "text": texts})


def test_the_command_writes_a_table_that_panel_reads(run, tmp_path):
    out = tmp_path / "answers.csv"
    with ChatServer(lambda m: "1. Цистит\n2. Уретрит" if "жжёт" in m[0]["content"] else "1. Мигрень") as server:
        words = ["ask", DIALOGUES, "--model", "test-model", "--url", server.url, "--out", out]
        first, again = run(*words, "--json"), run(*words, "--lang", "ru", "--report", tmp_path / "run.html")
    assert (first.returncode, again.returncode, len(server.requests)) == (0, 0, 3), first.stderr + again.stderr
    assert "Ответов из кеша: 3" in again.stdout
    usage = json.loads(first.stdout)["usage"]
    assert (usage["input_tokens"], usage["output_tokens"], usage["versions"]) == (33, 15, ["test-model-2025"])
    assert all("по-русски" in prompt and "ГЭРБ" not in prompt and "d1" not in prompt for prompt in server.prompts())
    doctors = pl.DataFrame(
        [(case, name, truth) for name in "AB" for case, truth in [("d1", "Цистит"), ("d2", "ГЭРБ"), ("d3", "Мигрень")]],
        schema=["case", "rater", "diagnosis"],
        orient="row",
    )
    result = evaluate_panel([doctors, out], ["A", "B"], k=1, matcher="exact")
    assert result.rater("test-model").score().rrad.value == pytest.approx(2 / 3)


def test_each_case_has_one_outcome_and_only_faults_of_ours_count_as_errors(tmp_path):
    replies = {
        "good": "1. Flu",
        "prose": "I would rather not say.",
        "filtered": completion("1. Flu", "content_filter"),
        "cut": completion("<think>Well", "length"),
        "broken": Raw(500),
    }
    (tmp_path / "prompt.txt").write_text("Give {k} as {json}.\n---\n{case}")
    with ChatServer(lambda messages: replies[messages[1]["content"]]) as server:
        result = ask_model(cases(*replies), server.model(retries=0), tmp_path / "a.csv", prompt=tmp_path / "prompt.txt")
    assert server.requests[0].body["messages"][0] == {"role": "system", "content": "Give 3 as {json}."}
    assert result.answers.select("status", "diagnosis", "error").rows() == [
        ("answered", "Flu", None),
        ("unreadable", None, None),
        ("refused", None, None),
        ("failed", None, "cut short: raise max_tokens"),
        ("failed", None, "HTTP 500"),
    ]
    assert not result.complete
    assert json.loads((tmp_path / "a.csv.json").read_text())["replies"][1]["reply"]["text"] == replies["prose"]


def test_repeats_are_fresh_calls_and_measure_stability():
    wordings, changes = itertools.cycle(["Heart attack", "Myocardial infarction"]), itertools.cycle(["Gout", "Asthma"])
    with ChatServer(lambda m: next(wordings if "chest" in m[0]["content"] else changes)) as server:
        result = ask_model(cases("chest pain", "unwell"), server.model(concurrency=1), rater="m", repeats=2)
    assert (len(server.requests), list(result.counts())) == (4, ["m#1", "m#2"])
    assert result.stability["m"].value == 0.5


def test_each_length_of_dialogue_is_a_rater():
    with ChatServer(lambda m: "Мигрень" if "темноте" in m[0]["content"] else "Головная боль") as server:
        answers = ask_model(DIALOGUES, server.model(), rater="m", turns=[1, 2]).answers
    assert answers.filter(case="d3").select("rater", "diagnosis").rows() == [
        ("m@1", "Головная боль"),
        ("m@2", "Мигрень"),
    ]


def test_a_killed_run_resumes_without_asking_twice(executable, run, tmp_path):
    cases(*(f"complaint {number}" for number in range(9))).write_csv(tmp_path / "cases.csv")
    reached, release = threading.Event(), threading.Event()

    def answer(_):
        if len(server.requests) == 5:
            reached.set()
            release.wait(60)
        return "Flu"

    with ChatServer(answer) as server:
        words = ["ask", "cases.csv", "--model", server.model_file(tmp_path), "--out", "a.csv", "--concurrency", "1"]
        with subprocess.Popen([executable, *words], cwd=tmp_path) as process:
            assert reached.wait(120)
            process.kill()
        release.set()
        assert run(*words, cwd=tmp_path).returncode == 0
    assert len(server.requests) == 9 + 1


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (pl.DataFrame({"id": [1, 1], "text": ["a", "b"]}), {}, "row 2: case «1» stands on two rows"),
        (cases("a", None), {}, "row 2: there is no text"),
        (cases("a"), {"turns": [2]}, "needs a dialogue"),
        (cases("a"), {"k": 0}, "k lies between"),
        (pl.DataFrame({"id": [1], "story": ["a"], "truth": ["b"]}), {}, "name each column"),
    ],
)
def test_bad_input_is_refused_before_any_call(table, options, message):
    with ChatServer(lambda _: "Flu") as server, pytest.raises(InputError, match=message):
        ask_model(table, server.model(), **options)
    assert server.requests == []


def test_there_is_no_default_server_and_no_table_is_overwritten(run, tmp_path):
    doctors = tmp_path / "doctors.csv"
    doctors.write_text("case,rater,diagnosis\n")
    assert "no default server" in run("ask", DIALOGUES, "--model", "m", "--out", tmp_path / "a.csv").stderr
    with ChatServer(lambda _: "Flu") as server, pytest.raises(InputError, match="not written by `ask`"):
        ask_model(DIALOGUES, server.model(), doctors)


def test_a_column_that_only_names_the_kind_of_dialogue_is_not_sent_in_place_of_the_text():
    table = cases("Третий день жжёт при мочеиспускании").with_columns(dialogue=pl.lit("с врачом"))
    with ChatServer(lambda _: "1. Цистит") as server:
        ask_model(table, server.model())
        ask_model(files("konsilium") / "examples" / "panel_cases.csv", server.model())
    assert "жжёт" in server.prompts()[0] and any("заложен нос" in prompt for prompt in server.prompts())
    assert not any("с врачом" in prompt for prompt in server.prompts())
