import csv
import io
import re
import runpy
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.metrics import average_precision_score

from stableqda import QDA
from stableqda.analysis import (
    Contender,
    Decision,
    Entry,
    Plan,
    Settings,
    Study,
    decide,
    suggest_settings,
)
from stableqda.analysis.exports import Disagreement, held_out_scores
from stableqda.analysis.saved_model import final_model
from stableqda.analysis.scoring import score_file
from stableqda.analysis.script import reproducing_script
from stableqda.core.spec import Spec
from stableqda.errors import InputError
from stableqda.tables import read_table
from stableqda.tables.spreadsheet import to_csv

SECOND_FILES = Path(__file__).parents[1] / "tables" / "cases" / "second_file"


def saved_qda(study):
    comparison = study.what_if(Entry("QDA", Spec()), study.settings.plan).run()
    return final_model(study, Contender(comparison, "QDA"))


def test_held_out_scores_give_the_tables_figures(study):
    scores = held_out_scores(study, Contender(study.comparison, "Recommended"))
    figures = study.comparison.table().loc["Recommended"]
    assert (scores["true class"] != scores["predicted class"]).mean() == figures["error"]
    area = average_precision_score(
        scores["true class"] == "=SUM(A1)", scores["log-odds of =SUM(A1)"]
    )
    assert area == pytest.approx(figures["pr_auc"])
    assert scores["true class"].tolist() == study.table.frame["kind"][scores["row"] - 1].tolist()
    cells = [cell for line in csv.reader(io.StringIO(to_csv(scores).decode())) for cell in line]
    assert "'=SUM(A1)" in cells and not any(cell.startswith("=") for cell in cells)


def test_disagreements_are_the_rows_classified_differently(study):
    both = [Contender(study.comparison, name) for name in ("LDA", "QDA")]
    first, second = (held_out_scores(study, each) for each in both)
    found = Disagreement(study, *both).frame(("LDA", "QDA"))
    differ = first["row"][first["predicted class"] != second["predicted class"]]
    assert sorted(found["row (stableqda)"]) == differ.tolist() != []


def test_predictions_match_columns_by_name_and_keep_every_row(study):
    second = study.table.frame.iloc[:45, 3::-1].assign(id=[f"{i:03}" for i in range(45)])
    predictions = score_file(saved_qda(study), second.to_csv(index=False).encode()).frame
    expected = QDA().fit(study.data.X, study.data.codes).predict_proba(study.data.X[:45])
    np.testing.assert_allclose(predictions["probability of =SUM(A1)"], expected[:, 1], atol=1e-9)
    assert predictions["id"].tolist() == second["id"].tolist()
    assert np.flatnonzero(predictions["values filled in"]).tolist() == [3, 40]
    with pytest.raises(InputError, match=r'lacks 1 column.*"=1\+1"'):
        score_file(saved_qda(study), second.drop(columns="=1+1").to_csv().encode())


@pytest.mark.parametrize(
    "name", ["id_only_rows", "row_named_max", "empty_rows", "hash_ids", "long_ids", "stray_words"]
)
def test_a_second_file_comes_back_row_for_row_as_typed(name):
    table, path = read_table(SECOND_FILES / "train.csv"), SECOND_FILES / f"{name}.csv"
    scored = score_file(saved_qda(Study(table, suggest_settings(table))), path)
    typed = list(csv.reader(path.read_text().splitlines()))
    written = list(csv.reader(to_csv(scored.frame).decode().splitlines()))
    assert [line[-len(typed[0]) :] for line in written] == typed
    assert all(line[0] for line in written)
    assert not any('"loan"' in note or "kept as text" in note for note in scored.notes)
    assert any("lines 5, 10" in note for note in scored.notes) == (name == "stray_words")


def test_held_out_scores_carry_the_identifier_the_model_and_the_decision(churn):
    model, decision = churn.model("LDA"), Decision("budget", budget=200)
    scores = held_out_scores(churn, model, decision)
    assert scores["customer_id"].tolist() == churn.table.frame["customer_id"].tolist()
    assert set(scores["model"]) == {"LDA"} and (scores["predicted class"] == "yes").sum() == 200


def test_the_script_reproduces_the_numbers(study, awkward_file, monkeypatch, capsys):
    plan = replace(study.settings.plan, logged=study.settings.features[2:3])
    trial = study.what_if(Entry("What if", Spec(pooling=0.3), (0.25, 0.75)), plan).run()
    script = awkward_file.with_name("reproduce.py")
    model, decision = Contender(trial, "What if"), Decision("costs", miss=3)
    script.write_text(reproducing_script(study, awkward_file.name, None, model, decision), "utf-8")
    monkeypatch.chdir(script.parent)
    monkeypatch.setattr(sys, "argv", [script.name])
    rerun = runpy.run_path(str(script))["study"]
    pd.testing.assert_frame_equal(rerun.comparison.table(), study.comparison.table())
    printed = capsys.readouterr().out
    assert f"{trial.table()['log_loss'].iloc[0]:.6f}" in printed
    assert decide(model, decision).sentence in printed


@pytest.mark.parametrize("bundled", [None, "iris"])
def test_the_script_imports_only_documented_names(study, bundled):
    trial = study.what_if(Entry("What if", Spec()), study.settings.plan).run()
    script = reproducing_script(study, "t.csv", bundled, Contender(trial, "What if"))
    docs = "".join(
        page.read_text("utf-8") for page in (Path(__file__).parents[2] / "docs").glob("*.md")
    )
    for module, names in re.findall(r"^from (\S+) import (.*)", script, re.M):
        assert module in ("stableqda", "stableqda.analysis")
        assert all(re.search(rf"\b{name}\(", docs) for name in names.split(", "))


def test_the_examples_in_the_manual_run(capsys):
    page = (Path(__file__).parents[2] / "docs" / "analysis.md").read_text("utf-8")
    for example in re.findall(r"```python\n(.*?)```", page, re.S):
        exec(example, {})
    assert "Gradient boosting" in capsys.readouterr().out


def test_rows_are_sorted_by_a_time_column(classes):
    X, y = classes((40, 40), 2)
    days = pd.date_range("2020-01-01", periods=80)[::-1]
    frame = pd.DataFrame({"day": days, "vague": days.strftime("%d/%m/%Y"), "a": X[:, 0], "y": y})
    table = read_table(frame.to_csv(index=False).encode())
    settings = Settings("y", ("a",), order_by="day", plan=Plan(time_ordered=True))
    np.testing.assert_allclose(Study(table, settings).data.X[:, 0], X[::-1, 0])
    with pytest.raises(InputError, match='Row 1 of "vague"'):
        Study(table, replace(settings, order_by="vague"))


def test_a_second_file_with_no_header_is_matched_by_position(classes):
    X, y = classes((40, 40), 3)

    def file_of(*columns):
        return pd.DataFrame(np.column_stack(columns)).to_csv(index=False, header=False).encode()

    model = saved_qda(
        Study(read_table(file_of(y, X)), Settings("column 0", ("column 1", "column 2")))
    )
    expected = QuadraticDiscriminantAnalysis().fit(X[:, :2], y).predict_proba(X[:, :2])[:, 1]
    for second in (file_of(X), file_of(y, X)):
        found = score_file(model, second).frame["probability of 1.0"]
        np.testing.assert_allclose(found, expected, atol=1e-9)
    with pytest.raises(InputError, match="needs the first file's 3 columns"):
        score_file(model, file_of(X[:, :2]))


@pytest.mark.parametrize("overrides", [{}, {"header": 1, "separator": ","}])
def test_the_script_reads_a_file_of_mixed_decimal_marks_as_the_page_did(overrides, tmp_path):
    path = tmp_path / "mixed.csv"
    path.write_text("a,b,y\n" + "".join(f'{i}.5,"{i % 7},25",{i % 2}\n' for i in range(20)))
    study = Study(read_table(path, **overrides), Settings("y", ("a", "b")))
    opening = reproducing_script(study, str(path)).partition("settings =")[0]
    names = {}
    exec(opening.replace("sys.argv", "[]"), names)
    assert names["table"].frame["b"].tolist() == [i % 7 + 0.25 for i in range(20)]
    assert names["table"].reading.overrides == overrides
