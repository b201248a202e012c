"""A table in the live view: how its rows are held out, and what follows it to another."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import cross_val_predict

from stableqda import load_bundled, two_columns
from stableqda.core.labelled import LabelledRows
from stableqda.live import Settings, build_scene, from_link
from stableqda.live.palette import class_colour
from stableqda.live.plane.trial import TableTrial
from stableqda.live.plane.viewport import Viewport, number_text

LDA_ALONE = Settings(models=("lda",))


def blobs(labels, seed=0):
    codes = np.arange(30 * len(labels)) % len(labels)
    X = np.random.default_rng(seed).normal(size=(len(codes), 2)) + 4 * codes[:, None]
    return TableTrial.of(X, np.array(labels)[codes], ["u", "v"])


def fishers_plane(training):
    lda = LinearDiscriminantAnalysis(n_components=2).fit(training.X, training.codes)
    return lambda rows: replace(rows, X=lda.transform(rows.X), columns=("first", "second"))


def test_the_vowels_are_held_out_by_speaker():
    table = load_bundled("vowel")
    pair = [name for name in table.numeric_columns if name != "speaker"][-2:]
    X, y, groups, splits = two_columns(table, "vowel", pair)
    speakers = table.frame["speaker"].to_numpy()
    assert len(splits) == 3
    assert not any(set(speakers[train]) & set(speakers[held]) for train, held in splits)
    trial = TableTrial(LabelledRows.of(X, y, pair, groups=groups))
    expected = np.mean(cross_val_predict(LinearDiscriminantAnalysis(), X, y, cv=trial.splits) == y)
    assert not any(set(speakers[train]) & set(speakers[held]) for train, held in trial.splits)
    assert build_scene(LDA_ALONE, trial).outcomes["lda"].score.accuracy == pytest.approx(expected)


def test_a_plane_that_is_learnt_from_noise_scores_no_better_than_chance():
    rows = LabelledRows.of(np.random.default_rng(0).normal(size=(240, 100)), np.arange(240) % 3)
    flattered, honest = (
        build_scene(LDA_ALONE, trial).outcomes["lda"].score.accuracy
        for trial in (TableTrial(fishers_plane(rows)(rows)), TableTrial(rows, None, fishers_plane))
    )
    assert flattered > 0.7 and honest < 0.42


def test_a_fold_that_lacks_a_class_still_takes_the_chosen_priors():
    codes = np.repeat([0, 1, 2, 0, 1], 20)
    rows = LabelledRows.of(
        np.random.default_rng(0).normal(size=(100, 2)) + 9 * codes[:, None], codes
    )
    trial = TableTrial(rows, [(np.arange(40), np.arange(40, 100))])
    scene = build_scene(replace(LDA_ALONE, priors="equal"), trial)
    assert scene.outcomes["lda"].score.accuracy == pytest.approx(2 / 3)


@pytest.mark.parametrize("names", [["-1", "0.5", "2", "10"], ["type 2", "type 10", "type 10b"]])
def test_classes_sort_as_a_reader_would(names):
    trial = blobs(names)
    assert list(trial.names) == names
    assert build_scene(LDA_ALONE, trial).outcomes["lda"].score.accuracy > 0.95


def test_no_two_classes_share_a_colour():
    assert len({class_colour(k) for k in range(100)}) == 100


def test_numbers_are_written_as_people_write_them():
    ticks = Viewport((20_000, 0), (25_000, 1)).ticks(0)
    assert [text for _, text in ticks] == ["0", "10,000", "20,000", "30,000", "40,000"]
    values = {2020: "2020", -1234567: "−1,235,000", 0.00025: "0.00025", 3e15: "3e15"}
    assert {value: number_text(value, 4) for value in values} == values


@pytest.mark.parametrize("view_is_new", [False, True])
def test_priors_and_the_inspected_point_stay_with_their_own_rows(visitor, view_is_new):
    state, send = visitor(table=blobs(list("abc")))
    prior, pooling = ({"do": "set", "name": name, "value": 0.8} for name in ("prior", "pooling"))
    frame = send(prior, pooling, {"do": "probe", "at": [0.5, 0.5]})

    def shown_with(table):
        nonlocal frame
        state.table = table
        frame = send() if view_is_new else send(link=frame["link"], subject=frame["subject"])
        return from_link(frame["link"])

    assert shown_with(blobs(list("abc"))).probe
    other_columns = shown_with(blobs(list("abc"), seed=1))
    assert (other_columns.priors, other_columns.probe) == ("chosen", ())
    assert shown_with(blobs(list("xyz"))) == Settings(pooling=0.8)
