"""A Python script that prints the numbers on screen, using documented names only.

Users' text enters it only through repr.
"""

from dataclasses import fields, replace

from stableqda.core.catalogue import MODELS
from stableqda.core.spec import PLAIN_ESTIMATORS, Spec
from stableqda.errors import InputError
from stableqda.live.models import Recipe, recipes
from stableqda.live.palette import MODEL_NAMES
from stableqda.live.plane.shapes import ClassShape
from stableqda.live.plane.trial import TableTrial
from stableqda.live.scene import Scene

# Written out even at their defaults, so that a script outlives a change of default.
_ARGUMENTS = {
    "lda": ("estimator",),
    "qda": ("estimator",),
    "rda": ("pooling", "shrinkage", "estimator"),
    "stable": ("likelihood", "alpha", "estimator", "components", "skew"),
}
_SCRIPT = '''"""The stableqda Playground's numbers: held-out accuracy, and tail recall by class."""

import numpy as np
{libraries}
from stableqda import {imports}
{rival}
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
_RIVAL_IMPORTS = """from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
"""
_RIVAL = '''

class Rival:
    """A classifier on standardized columns, moved from the rows' shares to the priors."""

    def __init__(self, classifier, priors):
        self.model, self.priors = make_pipeline(StandardScaler(), classifier), priors

    def fit(self, X, y, groups=None):
        self.model.fit(X, y)
        self.shares = np.unique(y, return_counts=True)[1] / len(y)
        return self

    def predict(self, X):
        weights = 1 if self.priors is None else np.divide(self.priors, self.shares)
        return self.model.classes_[(weights * self.model.predict_proba(X)).argmax(axis=1)]

'''
_LOGISTIC = 'LogisticRegression(solver="newton-cholesky", tol=1e-10)'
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
    folds = []
    for train, rows in splits:
        model.fit(X[train], y[train], groups=None if groups is None else groups[train])
        folds.append(model.predict(X[rows]))
    return np.concatenate(folds)"""


def script_text(scene: Scene) -> str:
    trial, chosen = scene.trial, recipes(scene.settings, scene.trial)
    keys = [key for key in (*scene.settings.models, "bayes") if key in chosen]
    imports = {"InputError", "tail_recall"}
    fitted = [key for key in keys if not chosen[key].known]
    imports |= {MODELS[key].class_name for key in fitted if key in MODELS}
    has_rival = any(chosen[key].rival for key in fitted)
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
        f"    {MODEL_NAMES.get(key, 'Bayes rule')!r}: {_model(key, chosen[key], scene)},"
        for key in keys
    ]
    return _SCRIPT.format(
        imports=", ".join(sorted(imports)),
        libraries=_RIVAL_IMPORTS if has_rival else "",
        rival=_RIVAL if has_rival else "",
        names=list(trial.names),
        data=data,
        models="\n".join(models),
        predict=predict,
        tail=scene.settings.tail_share,
    )


def _model(key: str, recipe: Recipe, scene: Scene) -> str:
    spec = recipe.spec
    if spec.priors:  # a classifier takes them in the order of its sorted labels
        pairs = sorted(zip(scene.trial.names, spec.priors, strict=True))
        spec = replace(spec, priors=tuple(prior for _, prior in pairs))
    if recipe.rival and not recipe.known:
        return f"Rival({_LOGISTIC if recipe.logistic else 'GaussianNB()'}, {spec.priors!r})"
    if not recipe.known:
        named = (*_ARGUMENTS[key], "priors") if spec.priors else _ARGUMENTS[key]
        given = {name: getattr(spec, name) for name in named}
        if scene.generated and spec.estimator not in PLAIN_ESTIMATORS:
            given["safeguards"] = False  # as on screen
        return f"{MODELS[key].class_name}({_arguments(given)})"
    given = {
        each.name: getattr(spec, each.name)
        for each in fields(Spec)
        if getattr(spec, each.name) != each.default
    }
    return f"Spec({_arguments(given)})"


def _generated_data(scene: Scene) -> str:
    values = {name: repr(value) for name, value in vars(scene.settings.scenario).items()}
    shapes = "".join(f"        {_shape(shape)},\n" for shape in scene.settings.classes)
    values["classes"] = f"(\n{shapes}    )"
    lines = "\n".join(f"    {name}={value}," for name, value in values.items())
    return _GENERATED_DATA.format(fields=lines)


def _shape(shape: ClassShape) -> str:
    usual = ClassShape._field_defaults
    given = {name: value for name, value in shape._asdict().items() if value != usual.get(name)}
    return f"ClassShape({_arguments(given)})"


def _arguments(given: dict[str, object]) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in given.items())
