import json

from docx import Document


def test_from_files_to_a_profile(run, examples, db, tmp_path):
    taken = run("ingest", examples / "records_notes.csv", examples / "records_identified.csv", "--db", db, "--json")
    result = json.loads(taken.stdout)
    assert (taken.returncode, result["accepted"], [each["id"] for each in result["rejected"]]) == (1, 7, ["101", "102"])
    assert "Примеров" not in taken.stdout + taken.stderr
    assert run("process", "--db", db).returncode == 0

    files = ["--table", tmp_path / "p.xlsx", "--fhir", tmp_path / "p.json", "--report", tmp_path / "p.html"]
    profile = json.loads(run("profile", "p1", "--db", db, "--on", "31.01.2024", "--json", *files).stdout)
    (pressure,) = [each for each in profile["features"] if each["feature"] == "systolic_bp"]
    assert (pressure["value"], pressure["record"], pressure["date"]) == (165, "n1", "2024-01-15")
    assert all(path.stat().st_size for path in files[1::2])

    quality = run("quality", "--db", db, "--lang", "ru", "--report", tmp_path / "q.docx")
    assert "Диагноз не соответствует полу" in quality.stdout
    assert len(Document(tmp_path / "q.docx").inline_shapes) == 1

    assert run("verify", "--db", db, "--seal", result["seal"]).returncode == 0
    assert run("verify", "--db", db, "--seal", "1:" + "0" * 64).returncode == 1


def test_a_wrong_database_is_bad_input(run, db):
    done = run("profile", "p1", "--db", db)
    assert (done.returncode, db.exists()) == (2, False) and "konsilium ingest" in done.stderr
