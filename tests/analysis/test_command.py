import io
import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from stableqda import load_model
from stableqda.analysis import Comparison
from stableqda.cli import main


def test_json_is_strict_and_has_the_studys_numbers(study, awkward_file, capsys):
    arguments = ["--data", str(awkward_file), "--target", "kind", "--missing", "impute", "--json"]
    assert main(["diagnose", *arguments, "--features", *study.settings.features]) == 0
    found = json.loads(capsys.readouterr().out, parse_constant=pytest.fail)
    errors = {model["name"]: model["error"] for model in found["comparison"]["models"]}
    assert errors == study.comparison.table()["error"].to_dict()
    assert found["diagnosis"]["tail_index"] == study.diagnosis.rule.alpha
    assert found["data"]["missing"] == study.data.missing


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
        (["--target", "kind", "--group", "nothing"], "no column"),
        (["--target", "kind", "--metric", "nothing"], "roc_auc"),
        (["--target", "kind", "--model", "nothing"], "Recommended"),
        (["--target", "kind", "--threshold", "2"], "from 0 to 1"),
        (["--target", "kind", "--costs", "0", "0"], "must cost"),
        (["--target", "kind", "--budget", "3", "--threshold", "0.5"], "not allowed"),
        (["--target", "kind", "--gap-codes", "row", "k.A."], "--gaps"),
        (["--target", "kind", "--role", "row", "nothing"], "measurement"),
        (["--target", "kind", "--save-model", "no/such/folder/m.json"], "Cannot write"),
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


def test_help_loads_no_library():
    program = "import sys, stableqda.cli; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "False\n"


def test_a_saved_model_predicts_by_its_rule(customers, tmp_path, capsys):
    data, saved = ["--data", str(customers)], str(tmp_path / "model.json")
    options = ["--threshold", "0.1", "--model", "lda", "--all", "--importance", "--folds", "2"]
    assert main(["diagnose", *data, "--target", "churn", "--save-model", saved, *options]) == 0
    text = capsys.readouterr().out
    assert "Estimator" in text and '"calls" matters most' in text
    assert main(["predict", "--model", saved, *data]) == 0
    found = pd.read_csv(io.StringIO(capsys.readouterr().out))
    assert ((found["predicted class"] == "yes") == (found["probability of yes"] >= 0.1)).all()
    assert (
        found["predicted class"].tolist()
        == load_model(saved).predict(pd.read_csv(customers)).tolist()
    )


def test_the_data_file_is_never_overwritten(customers, capsys):
    assert main(["diagnose", "--data", str(customers), "--save-model", str(customers)]) == 2
    assert "overwrite" in capsys.readouterr().err


def test_ctrl_c_prints_what_is_finished(customers, monkeypatch, capsys):
    steps = Comparison.steps

    def interrupted(comparison):
        for step in steps(comparison):
            if "Logistic" in step[1]:
                raise KeyboardInterrupt
            yield step

    monkeypatch.setattr(Comparison, "steps", interrupted)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    arguments = ["diagnose", "--data", str(customers), "--target", "churn"]
    assert main(arguments) == 130
    out, progress = capsys.readouterr()
    assert "Interrupted before Recommended" in out and "fold 1 of 5" in progress
    assert main([*arguments, "--json"]) == 130
    found = json.loads(capsys.readouterr().out)["comparison"]
    assert len(found["models"]) == 4 and len(found["unfinished"]) == 3


def test_json_keeps_every_key_of_version_1(customers, capsys):
    def keys(value, path=""):
        if isinstance(value, dict):
            return {path}.union(*(keys(each, f"{path}.{key}") for key, each in value.items()))
        return (
            {path}.union(*(keys(each, path) for each in value))
            if isinstance(value, list)
            else {path}
        )

    assert main(["diagnose", "--data", str(customers), "--target", "churn", "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    pinned = json.loads((Path(__file__).parent / "samples" / "diagnose_1.json").read_text())
    assert found["version"] == 1 and keys(pinned) <= keys(found)
