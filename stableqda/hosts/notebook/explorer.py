"""`explore`: the Playground's view as a notebook widget."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, replace
from typing import Any

import anywidget
import numpy as np
import pandas as pd
import traitlets
from numpy.typing import ArrayLike, NDArray

from stableqda.classifiers import discriminants
from stableqda.classifiers.single import Discriminant
from stableqda.core.catalogue import MODELS
from stableqda.errors import InputError
from stableqda.hosts.notebook.table import table_trial
from stableqda.hosts.replies import reply
from stableqda.hosts.web_files import WEB, web_files
from stableqda.live import LiveState, Scene, Settings, from_link, to_link
from stableqda.live.layout import Layout, described
from stableqda.live.presets import PLAYGROUND
from stableqda.live.settings import TABLE_SETTINGS
from stableqda.threads import serial_blas

_HEIGHT = "38rem"
_CLASSES = {model.name: getattr(discriminants, model.class_name) for model in MODELS.values()}


def explore(
    X: ArrayLike | None = None,
    y: ArrayLike | None = None,
    link: str | None = None,
    *,
    groups: ArrayLike | None = None,
) -> "Explorer":
    """The live view, in a notebook.

    Parameters
    ----------
    X, y : a table and its labels. Without them the view has generated classes to drag. More than
        two columns are shown on their discriminant axes.
    link : a Playground link, whole or from its "?" on, whose settings the view starts with.
    groups : a subject for each row. Rows of one subject are held out together.

    Examples
    --------
    >>> view = explore(*load_dataset("iris"))  # doctest: +SKIP
    >>> view.models["LDA"].predict(view.X)  # doctest: +SKIP
    """
    if (X is None) != (y is None):
        raise InputError('Give both X and y, or neither. A link goes by name: explore(link="…").')
    settings = None if link is None else _settings_of(link)
    if X is None or y is None:
        return Explorer(LiveState(settings), replace(PLAYGROUND, address=False, height=_HEIGHT))
    with serial_blas:
        trial, title = table_trial(X, y, groups)
    state = LiveState(settings or TABLE_SETTINGS, trial)
    return Explorer(state, Layout(title=title, height=_HEIGHT), pd.unique(np.asarray(y)))


class Explorer(anywidget.AnyWidget):
    """What `explore` returns. Its attributes follow the controls.

    Attributes
    ----------
    settings : everything that decides the picture. `set(...)` changes some of it.
    link : the same as the query of a Playground link. Assign one to open it; it can be observed.
    models : the fitted classifiers on screen, by name.
    X, y : the rows that they were fitted on, in the plane that is shown.
    """

    _esm = (WEB / "hosts" / "notebook.js").read_text(encoding="utf-8")
    _files = traitlets.Dict().tag(sync=True)
    _shown = traitlets.Dict().tag(sync=True)
    # So that there is a picture while the kernel is busy with later cells.
    _first_frame = traitlets.Dict().tag(sync=True)
    link = traitlets.Unicode()

    def __init__(self, state: LiveState, layout: Layout, labels: Iterable[Any] = ()) -> None:
        self._state = state
        self._label_named = {str(label): label for label in labels}
        files = web_files("live") | {"hosts/requests.js": WEB / "hosts" / "requests.js"}
        link = to_link(state.settings)
        with serial_blas:
            first_frame = state.answer({"link": "", "changes": [], "aspect": 1.0, "hold": False})
        super().__init__(
            link=link,
            _files={name: path.read_text(encoding="utf-8") for name, path in files.items()},
            _shown={"start": link, "layout": described(layout, generated=state.table is None)},
            _first_frame=first_frame,
        )
        self.on_msg(self._answer)

    @property
    def settings(self) -> Settings:
        return self._state.settings

    def set(self, **values: Any) -> None:
        """Change settings by name, as in `view.set(tail=1.1, pooling=0.2)`."""
        if unknown := values.keys() - vars(self.settings).keys():
            known = ", ".join(vars(self.settings))
            raise InputError(f"There is no setting {min(unknown)!r}. There are: {known}.")
        self.link = to_link(replace(self.settings, **values))

    @property
    def models(self) -> dict[str, Discriminant]:
        scene = self._scene()
        classes = self._classes(scene)
        return {name: _classifier(name, scene, classes) for name in scene.models}

    @property
    def X(self) -> pd.DataFrame:
        trial = self._scene().trial
        return pd.DataFrame(trial.training.X, columns=list(trial.columns))

    @property
    def y(self) -> NDArray:
        scene = self._scene()
        return self._classes(scene)[scene.trial.training.codes]

    def _scene(self) -> Scene:
        with serial_blas:
            return self._state.scene()

    def _classes(self, scene: Scene) -> NDArray:
        """The labels as they were given, in the view's order."""
        return np.array([self._label_named.get(name, name) for name in scene.trial.names])

    @traitlets.validate("link")
    def _checked_link(self, proposal: Mapping[str, str]) -> str:
        return to_link(_settings_of(proposal["value"]))

    @traitlets.observe("link")
    def _open(self, _: object) -> None:
        if self.link != to_link(self.settings):
            self._state.settings = from_link(self.link)
            self.send({"open": self.link})

    def _answer(self, _: object, message: Mapping[str, Any], _buffers: object) -> None:
        with serial_blas:
            self.send({"reply": reply(message, self._state)})
        self.link = to_link(self.settings)


def _settings_of(link: str) -> Settings:
    if not isinstance(link, str):
        raise InputError("A link is text: copy it from the Playground's address.")
    return from_link(link.strip().rpartition("?")[2].partition("#")[0])


def _classifier(name: str, scene: Scene, classes: NDArray) -> Discriminant:
    """A scikit-learn classifier around the very model that is drawn."""
    classifier = _CLASSES.get(name, Discriminant)()
    model, columns, parameters = scene.models[name], scene.trial.columns, classifier.get_params()
    settings = asdict(model.spec) | {"safeguards": not scene.generated}
    classifier.set_params(**{k: v for k, v in settings.items() if k in parameters})
    classifier.model_, classifier.categories_ = model, {}
    classifier.classes_, classifier.n_features_in_ = classes, len(columns)
    classifier.feature_names_in_ = np.array(columns, dtype=object)
    return classifier
