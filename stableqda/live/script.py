"""A Python script that prints the numbers on screen, using documented names only.

Users' text enters it only through repr.
"""

from collections.abc import Sequence
from dataclasses import replace

from stableqda.errors import InputError
from stableqda.live.models import Recipe, recipes
from stableqda.live.palette import MODEL_NAMES
from stableqda.live.plane.shapes import ClassShape
from stableqda.live.plane.trial import TableTrial
from stableqda.live.scene import Scene

_CLASSIFIERS = {
    "lda": ("LDA", ("estimator",)),
    "qda": ("QDA", ("estimator",)),
    "rda": ("RegularizedQDA", ("pooling", "shrinkage", "estimator")),
    "stable": ("StableQDA", ("likelihood", "alpha", "estimator")),
}
_SCRIPT = '''"""The stableqda Playground's numbers: held-out accuracy, and tail recall by class."""

import numpy as np

from stableqda import {imports}

names = {names!r}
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
    for label, row in tails.reindex(names).dropna().iterrows():
        print(f"    {{label}}: {{row.correct:.0f}}/{{row.total:.0f}}")
'''
_GENERATED_DATA = """scenario = Scenario(
{fields}
)
X, codes = scenario.training()
X_held_out, held_out_codes = scenario.held_out()
y, y_held_out = np.take(names, codes), np.take(names, held_out_codes)"""
_GENERATED_PREDICT = """def predict(model):
    if isinstance(model, Spec):  # nothing is fitted: it is given the true parameters
        return np.take(names, scenario.true_model(model).predict(X_held_out))
    return model.fit(X, y).predict(X_held_out)"""
_TABLE_DATA = """{read}
held_out = np.concatenate([rows for _, rows in splits])
X_held_out, y_held_out = X[held_out], y[held_out]"""
_TABLE_PREDICT = """def predict(model):
    folds = [model.fit(X[train], y[train]).predict(X[rows]) for train, rows in splits]
    return np.concatenate(folds)"""


def script_text(scene: Scene) -> str:
    trial, chosen = scene.trial, recipes(scene.settings, scene.trial)
    keys = [key for key in (*scene.settings.models, "bayes") if key in chosen]
    imports = {"InputError", "tail_recall"}
    imports |= {_CLASSIFIERS[key][0] for key in keys if not chosen[key].known}
    if not isinstance(trial, TableTrial):
        imports |= {"ClassShape", "Scenario", "Spec"}
        imports |= {"Cluster" for shape in scene.settings.classes if shape.others}
        data, predict = _generated_data(scene), _GENERATED_PREDICT
    elif trial.source:
        imports |= set(trial.source.imports)
        data, predict = _TABLE_DATA.format(read=trial.source.lines), _TABLE_PREDICT
    else:
        raise InputError("These rows did not come from a file, so no script can read them.")
    models = [
        f"    {MODEL_NAMES.get(key, 'Bayes rule')!r}: {_model(key, chosen[key], trial.names)},"
        for key in keys
    ]
    return _SCRIPT.format(
        imports=", ".join(sorted(imports)),
        names=list(trial.names),
        data=data,
        models="\n".join(models),
        predict=predict,
        tail=scene.settings.tail_share,
    )


def _model(key: str, recipe: Recipe, names: Sequence[str]) -> str:
    spec = recipe.spec
    if spec.priors:  # a classifier takes them in the order of its sorted labels
        pairs = sorted(zip(names, spec.priors, strict=True))
        spec = replace(spec, priors=tuple(prior for _, prior in pairs))
    known = ("Spec", ("likelihood", "alpha", "pooling", "shrinkage"))
    name, fields = known if recipe.known else _CLASSIFIERS[key]
    given = [*fields, "priors"] if spec.priors else fields
    return f"{name}({', '.join(f'{field}={getattr(spec, field)!r}' for field in given)})"


def _generated_data(scene: Scene) -> str:
    fields = {name: repr(value) for name, value in vars(scene.settings.scenario).items()}
    shapes = "".join(f"        {_shape(shape)},\n" for shape in scene.settings.classes)
    fields["classes"] = f"(\n{shapes}    )"
    lines = "\n".join(f"    {name}={value}," for name, value in fields.items())
    return _GENERATED_DATA.format(fields=lines)


def _shape(shape: ClassShape) -> str:
    given = shape._asdict().items() - ClassShape._field_defaults.items()
    arguments = [
        f"{name}={value!r}" for name, value in shape._asdict().items() if (name, value) in given
    ]
    return f"ClassShape({', '.join(arguments)})"
