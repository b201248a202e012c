import json
import subprocess
import sys

import pytest

from stableqda.cli import main


def test_json_is_strict_and_has_the_studys_numbers(study, awkward_file, capsys):
    arguments = ["--data", str(awkward_file), "--target", "kind", "--missing", "impute", "--json"]
    assert main(["diagnose", *arguments, "--features", *study.settings.features]) == 0
    found = json.loads(capsys.readouterr().out, parse_constant=pytest.fail)
    errors = {model["name"]: model["error"] for model in found["comparison"]["models"]}
    assert errors == study.comparison.table()["error"].to_dict()
    assert found["diagnosis"]["tail_index"] == study.diagnosis.rule.alpha
    assert found["data"]["missing"] == study.dataset.missing


def test_text_says_what_was_set_aside_and_what_could_not_be_fitted(tmp_path, capsys):
    lines = [f"n{i},{i * 7 % 5},{i * i % 11}.5,{'ab'[i < 3]}" for i in range(14)]
    (tmp_path / "t.csv").write_text("\n".join(["name,u,v,label", *lines]))
    arguments = ["--data", str(tmp_path / "t.csv"), "--target", "label", "--folds", "3"]
    assert main(["diagnose", *arguments]) == 0
    text = capsys.readouterr().out
    for words in ('Set aside: "name"', "not estimable", "not fitted", "Recommended", "No clear"):
        assert words in text


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--target", "nothing\x1b[2J\n"], "no column"),
        (["--target", "kind", "--folds", "1"], "from 2 to 20"),
        (["--target", "kind", "--folds", "x"], "--folds"),
        (["--target", "kind", "--positive", "z"], "no class 'z'"),
        (["--target", "kind", "--priors", "0.2", "0.2"], "sum to 0.4"),
        (["--target", "kind", "--priors", "1"], "1 priors for 2 classes"),
        (["--target", "kind", "--pooling", "nan"], "pooling"),
        (["--target", "kind", "--features", "row", "--drop", "row"], "No feature"),
        (["--target", "kind", "--encoding", "nothing"], "nothing"),
    ],
)
def test_bad_input_gets_one_line(awkward_file, capsys, arguments, words):
    assert main(["diagnose", "--data", str(awkward_file), *arguments]) == 2
    out, error = capsys.readouterr()
    assert not out and words in error and error[:-1].isprintable()


def test_the_module_runs_as_a_command(tmp_path):
    command = [sys.executable, "-m", "stableqda", "diagnose", "--data", str(tmp_path / "no.csv")]
    ran = subprocess.run(command, capture_output=True, text=True)
    assert (ran.returncode, ran.stdout, ran.stderr.count("\n")) == (2, "", 1)


def test_no_command_serves_the_dashboard(monkeypatch):
    calls = []
    monkeypatch.setattr(
        "stableqda.hosts.streamlit.server.serve", lambda *given: calls.append(given)
    )
    assert main([]) == main(["--port", "9000", "--host", "localhost"]) == 0
    assert calls == [(None, None), ("localhost", 9000)]
