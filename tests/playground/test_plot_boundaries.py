import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from stableqda import LDA, QDA, InputError, StableQDA, load_dataset, plot_boundaries

pytestmark = pytest.mark.filterwarnings("error")
X, y = load_dataset("iris")
PAIR = X.iloc[:, :2]


def titles(figure):
    return [title.text for title in figure.layout.annotations]


def test_the_regions_are_a_fitted_models_own_predictions():
    model = make_pipeline(StandardScaler(), SVC()).fit(PAIR.values[::3], y[::3])
    figure = plot_boundaries(model, PAIR, y)
    regions, *points, _ = figure.data
    grid = np.stack(np.meshgrid(regions.x, regions.y), axis=2).reshape(-1, 2)
    names = np.array([trace.name for trace in points])
    np.testing.assert_array_equal(names[np.ravel(regions.z)], model.predict(grid))
    assert sum(len(trace.x) for trace in points) == 150
    assert figure.layout.xaxis.title.text == PAIR.columns[0]


def test_an_unfitted_model_is_left_so_and_its_boundary_is_scikit_learns():
    two, model = (y != y.iloc[0]).to_numpy(), LDA()
    edge = plot_boundaries([model], PAIR[two].values, y[two]).data[-1]
    reference = LinearDiscriminantAnalysis().fit(PAIR[two].values, y[two])
    line = np.column_stack([edge.x, edge.y])
    assert abs(reference.decision_function(line[~np.isnan(line[:, 0])])).max() < 0.05
    assert not hasattr(model, "classes_")


def test_more_columns_are_projected_and_the_figure_says_so():
    figure = plot_boundaries({"<b>mine": QDA().fit(X, y), "stable": StableQDA()}, X, y)
    assert titles(figure) == ["&lt;b&gt;mine", "stable"]
    assert "discriminant plane of 4 columns" in figure.layout.title.text


@pytest.mark.parametrize(
    ("models", "columns", "said"),
    [([], 2, "Give a classifier"), (QDA, 2, "such as QDA"), (QDA(), 1, "needs two columns")],
)
def test_bad_input_is_named(models, columns, said):
    with pytest.raises(InputError, match=said):
        plot_boundaries(models, X.iloc[:, :columns], y)


def test_a_model_of_other_columns_is_not_drawn_as_if_it_were_of_these():
    with pytest.raises(InputError, match="fitted on 4 columns"):
        plot_boundaries(QDA().fit(X, y), PAIR, y)
