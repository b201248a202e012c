import csv
import io
import runpy
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.impute import SimpleImputer
from sklearn.metrics import average_precision_score
from sklearn.pipeline import make_pipeline

from stableqda.analysis import Entry, Plan, Settings, Study
from stableqda.analysis.exports import Contender, Disagreement, held_out_scores, predict_table
from stableqda.analysis.script import reproducing_script
from stableqda.core.spec import Spec
from stableqda.errors import InputError
from stableqda.hosts.streamlit.your_data.report import html_report
from stableqda.tables import read_table
from stableqda.tables.spreadsheet import to_csv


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
    model = Contender(study.comparison, "QDA")
    predictions = predict_table(study, model, read_table(second.to_csv(index=False).encode()))
    reference = make_pipeline(SimpleImputer(strategy="median"), QuadraticDiscriminantAnalysis())
    expected = reference.fit(study.data.X, study.data.codes).predict_proba(study.data.X[:45])
    np.testing.assert_allclose(predictions["probability of =SUM(A1)"], expected[:, 1], atol=1e-9)
    assert predictions["id"].tolist() == second["id"].tolist()
    assert np.flatnonzero(predictions["values filled in"]).tolist() == [3, 40]
    with pytest.raises(InputError, match=r'no column "=1\+1"'):
        predict_table(study, model, read_table(second.drop(columns="=1+1").to_csv().encode()))


def test_the_script_reproduces_the_numbers(study, awkward_file, monkeypatch, capsys):
    plan = replace(study.settings.plan, logged=study.settings.features[2:3])
    trial = study.what_if(Entry("What if", Spec(pooling=0.3), (0.25, 0.75)), plan).run()
    script = awkward_file.with_name("reproduce.py")
    script.write_text(reproducing_script(study, awkward_file.name, what_if=trial), "utf-8")
    monkeypatch.chdir(script.parent)
    monkeypatch.setattr(sys, "argv", [script.name])
    rerun = runpy.run_path(str(script))["study"]
    pd.testing.assert_frame_equal(rerun.comparison.table(), study.comparison.table())
    assert f"{trial.table()['log_loss'].iloc[0]:.6f}" in capsys.readouterr().out.splitlines()[-1]


def test_the_report_keeps_names_as_text_and_fetches_nothing(study):
    body = html_report(study, "<u>mine</u>.csv").partition("<body>")[2]
    assert body.count('"showSendToCloud": false') == body.count("Plotly.newPlot") > 0
    assert not any(tag in body for tag in ("<b>size", "<i>a", "<u>", " src=", "<link"))
    assert "&lt;b&gt;size&lt;/b&gt;" in body
    assert f"{study.comparison.table().loc['QDA', 'error']:.2%}" in body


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

    def table_of(*columns):
        frame = pd.DataFrame(np.column_stack(columns))
        return read_table(frame.to_csv(index=False, header=False).encode())

    study = Study(table_of(y, X), Settings("column 0", ("column 1", "column 2")))
    expected = QuadraticDiscriminantAnalysis().fit(X[:, :2], y).predict_proba(X[:, :2])[:, 1]
    model = Contender(study.comparison, "QDA")
    for second in (table_of(X), table_of(y, X)):
        found = predict_table(study, model, second)["probability of 1.0"]
        np.testing.assert_allclose(found, expected, atol=1e-9)
    with pytest.raises(InputError, match="needs the first file's 3 columns"):
        predict_table(study, model, table_of(X[:, :2]))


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
