import json
import shlex
import shutil

import lxml.html
import polars as pl
import pytest

from konsilium.datasets.frozen import open_dataset
from konsilium.workflows.demo.notes import MARK, invent_patients
from konsilium.workflows.demo.publishing import publish
from konsilium.workflows.demo.running import PATIENTS


@pytest.fixture(scope="module")
def demo(run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    done = run("demo", "--out", folder)
    assert done.returncode == 0, done.stderr
    assert done.stdout.splitlines()[-1] == f"Open {folder / 'index.html'}"
    return folder


def test_the_last_line_names_a_page_that_links_every_report_and_template(demo):
    links = {demo / link for link in lxml.html.parse(demo / "index.html").xpath("//a/@href")}
    assert all(link.is_file() for link in links)
    assert links >= {*demo.glob("results/??/*"), *demo.glob("inputs/*")}
    assert pl.read_csv(demo / "inputs/notes.csv")["text"].str.starts_with(MARK).all()


@pytest.mark.parametrize("page", ["passport", "model", "trial", "advice"])
def test_features_are_named_in_the_pages_language(demo, page):
    english, russian = ((demo / f"results/{language}/{page}.html").read_text("utf-8") for language in ("en", "ru"))
    assert "Systolic BP" in english and "Систолическое АД" not in english and "Систолическое АД" in russian


def test_the_data_set_holds_what_was_invented_for_the_first_visit(demo):
    invented = {patient.code: patient for patient in invent_patients(PATIENTS)}
    cases = open_dataset(demo / "results/dataset").frame
    assert cases.height > 1000
    for case in cases.iter_rows(named=True):
        patient = invented[case["patient"]]
        assert not patient.infarction and case["carotid_plaque"] == patient.plaque
        assert all(case[name] == getattr(patient, name) for name in ("age", "ldl", "glucose", "smoking", "systolic_bp"))
        assert case["bmi"] == pytest.approx(patient.weight / (patient.height / 100) ** 2, abs=0.06)


def test_the_commands_on_the_page_repeat_the_results(run, demo, tmp_path):
    folder = shutil.copytree(demo, tmp_path / "demo")
    for command in "\n".join(lxml.html.parse(demo / "index.html").xpath("//pre/text()")).splitlines():
        done = run(*shlex.split(command)[1:], cwd=folder)
        assert done.returncode == 0, (command, done.stderr)
    assert open_dataset(folder / "my-dataset").sha256 == open_dataset(demo / "results/dataset").sha256
    first, again = (json.loads((folder / name / "result.json").read_bytes()) for name in ("results/trial", "my-trial"))
    assert first["passed"] and first["algorithms"][0]["confusion"] == again["algorithms"][0]["confusion"]


@pytest.mark.parametrize("in_the_way", [None, "index.html", "inputs/plan.toml", "inputs/plan.toml-wal"])
def test_a_second_run_replaces_only_its_own_unchanged_files(tmp_path, in_the_way):
    made, out = tmp_path / "made", tmp_path / "out"

    def make(text):
        (made / "inputs").mkdir(parents=True, exist_ok=True)
        for name in ("index.html", "inputs/plan.toml"):
            (made / name).write_text(text)
        return publish(made, out)

    assert make("first") == out
    users = [out / name for name in ("inputs/mine.csv", in_the_way) if name]
    for path in users:
        path.write_text("mine")
    folder = make("second")
    assert folder == make("third") == (out / "demo-2" if in_the_way else out)
    assert (folder / "index.html").read_text() == "third"
    assert all(path.read_text() == "mine" for path in users)
