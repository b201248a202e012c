"""A Python script that prints the numbers on screen. Users' text enters it only through repr."""

from stableqda.hosts.streamlit.playground.source import Columns
from stableqda.live import Scene
from stableqda.live.models import Recipe, recipes
from stableqda.live.palette import MODEL_NAMES
from stableqda.live.plane.trial import FOLDS

_CLASSIFIERS = {
    "lda": ("LDA", ("estimator",)),
    "qda": ("QDA", ("estimator",)),
    "rda": ("RegularizedQDA", ("pooling", "shrinkage", "estimator")),
    "stable": ("StableQDA", ("likelihood", "alpha", "estimator")),
}
_SCRIPT = '''"""The stableqda Playground's numbers: held-out accuracy, and tail recall by class."""

{imports}

{data}

models = {{
{models}
}}


{predict}


for name, model in models.items():
    try:
        predicted = predict(model)
    except InputError as error:
        print(f"{{name}}: not fitted. {{error}}")
        continue
    tails = tail_recall(X_held_out, y_held_out, predicted, tail={tail!r})
    accuracy = np.mean(predicted == y_held_out)
    print(f"{{name}}: accuracy {{accuracy:.1%}}, tail recall {{tails.recall.mean():.0%}}")
    for label, row in tails.iterrows():
        print(f"    {{label}}: {{row.correct:.0f}}/{{row.total:.0f}}")
'''
_IMPORTS = """import numpy as np

from stableqda import {classifiers}tail_recall
from stableqda.errors import InputError
"""
_GENERATED_IMPORTS = """from stableqda.core.model import known_model
from stableqda.live.plane.scenario import ClassShape, Scenario
from stableqda.core.spec import Spec"""
_GENERATED_DATA = """scenario = Scenario(
{fields}
)
names = np.array({names!r})
X, codes = scenario.training()
X_held_out, held_out_codes = scenario.held_out()
y, y_held_out = names[codes], names[held_out_codes]"""
_GENERATED_PREDICT = """def predict(model):
    if isinstance(model, Spec):  # nothing is fitted: it is given the true parameters
        return names[known_model(*scenario.truth(), model).predict(X_held_out)]
    return model.fit(X, y).predict(X_held_out)"""
_TABLE_IMPORTS = """from stableqda.core.holdout.folds import stratified_splits
from stableqda.tables.dataset import prepare"""
_TABLE_DATA = """{read}
data = prepare(table, {label!r}, {features!r}, missing="drop")
X, y = data.X, np.array(data.classes)[data.codes]
splits = stratified_splits(np.unique(y, return_inverse=True)[1], {folds})
held_out = np.concatenate([rows for _, rows in splits])
X_held_out, y_held_out = X[held_out], y[held_out]"""
_TABLE_PREDICT = """def predict(model):
    folds = [model.fit(X[train], y[train]).predict(X[rows]) for train, rows in splits]
    return np.concatenate(folds)"""


def script_text(scene: Scene, columns: Columns | None) -> str:
    """`columns` says where a table came from, and is None for generated classes."""
    chosen = recipes(scene.settings, scene.trial)
    keys = [key for key in (*scene.settings.models, "bayes") if key in chosen]
    fitted = sorted(_CLASSIFIERS[key][0] for key in keys if not chosen[key].known)
    imports = _IMPORTS.format(classifiers="".join(f"{name}, " for name in fitted))
    if columns is None:
        imports += _GENERATED_IMPORTS
        data, predict = _generated_data(scene), _GENERATED_PREDICT
    else:
        reader, data = _table_data(columns)
        imports, predict = imports + reader + _TABLE_IMPORTS, _TABLE_PREDICT
    models = "\n".join(
        f"    {MODEL_NAMES.get(key, 'Bayes rule')!r}: {_model(key, chosen[key])}," for key in keys
    )
    return _SCRIPT.format(
        imports=imports, data=data, models=models, predict=predict, tail=scene.settings.tail_share
    )


def _model(key: str, recipe: Recipe) -> str:
    spec = recipe.spec
    known = ("Spec", ("likelihood", "alpha", "pooling", "shrinkage"))
    name, fields = known if recipe.known else _CLASSIFIERS[key]
    given = [*fields, "priors"] if spec.priors else fields
    return f"{name}({', '.join(f'{field}={getattr(spec, field)!r}' for field in given)})"


def _generated_data(scene: Scene) -> str:
    fields = {name: repr(value) for name, value in vars(scene.settings.scenario).items()}
    fields["classes"] = (
        "(\n" + "".join(f"        {c!r},\n" for c in scene.settings.classes) + "    )"
    )
    lines = "\n".join(f"    {name}={value}," for name, value in fields.items())
    return _GENERATED_DATA.format(fields=lines, names=list(scene.trial.names))


def _table_data(columns: Columns) -> tuple[str, str]:
    """The import of the table's reader, and the lines that use it."""
    loaded, dataset = columns
    if loaded.bundled:
        reader = "from stableqda.bundled import load_bundled\n"
        read = f"table = load_bundled({loaded.bundled!r})"
    else:
        reader = "from stableqda.tables import read_table\n"
        given = "".join(f", {k}={v!r}" for k, v in loaded.table.reading.overrides.items())
        read = "# Run this beside your file, or give its path here.\n"
        read += f"table = read_table({loaded.name!r}{given})"
    return reader, _TABLE_DATA.format(
        read=read, label=dataset.label, features=dataset.features, folds=FOLDS
    )
