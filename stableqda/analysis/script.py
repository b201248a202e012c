"""A Python script that reproduces a study's numbers. Users' text enters it only through repr."""

from dataclasses import MISSING, fields, is_dataclass
from typing import Any

from stableqda.analysis.comparison import Contender
from stableqda.analysis.decision import LIKELIEST, Decision
from stableqda.analysis.study import Study

_SCRIPT = '''"""Reproduces the numbers of the "Your data" page of stableqda."""

{imports}

{source}
settings = {settings}
study = Study(table, settings).run()
verdict = judge(study.comparison, study.diagnosis)

print(study.held_out_sentence)
print(study.diagnosis)
print(study.comparison.table().to_string(float_format="{{:.6f}}".format))
print(verdict.sentence, verdict.certainty, verdict.rule, sep="\\n")

{model}
decision = {decision}
outcome = decide(model, decision)
print(outcome.sentence)
print(outcome.confusion)
'''
_WHAT_IF = """entry = {entry}
plan = {plan}
changed = study.what_if(entry, plan).run()
print(changed.table().to_string(float_format="{{:.6f}}".format))
model = Contender(changed, entry.name)"""


def reproducing_script(
    study: Study,
    file_name: str,
    bundled: str | None = None,
    model: Contender | None = None,
    decision: Decision = LIKELIEST,
) -> str:
    """It reads the bundled set, or else the file given as its argument, by default `file_name`."""
    names, own_names = ["Decision", "Plan", "Settings", "Study", "decide", "judge"], []
    chosen = f"model = study.model({repr(model.name) if model else ''})"
    if model and model.name not in study.comparison.entries:
        chosen = _WHAT_IF.format(entry=_code(model.entry), plan=_code(model.comparison.plan))
        names, own_names = sorted([*names, "Contender", "Entry"]), ["Spec"]
    if bundled:
        imports, source = [], f"table = load_bundled({bundled!r})"
        own_names.append("load_bundled")
    else:
        options = "".join(f", {k}={v!r}" for k, v in study.table.reading.overrides.items())
        imports, own_names = ["import sys\n"], [*own_names, "read_table"]
        source = (
            f"path = sys.argv[1] if len(sys.argv) > 1 else {file_name!r}\n"
            f"table = read_table(path{options})"
        )
    if own_names:
        imports.append(f"from stableqda import {', '.join(own_names)}")
    imports.append(f"from stableqda.analysis import {', '.join(sorted(names))}")
    return _SCRIPT.format(
        imports="\n".join(imports),
        source=source,
        settings=_code(study.settings, "\n    "),
        model=chosen,
        decision=_code(decision),
    )


def _code(value: Any, line: str = "") -> str:
    """The call that makes `value`, without the keywords that are at their defaults."""
    if is_dataclass(value):
        given = [
            f"{field.name}={_code(getattr(value, field.name))}"
            for field in fields(value)
            if field.default is MISSING or getattr(value, field.name) != field.default
        ]
        return f"{type(value).__name__}({line}{(',' + (line or ' ')).join(given)}{line[:1]})"
    if isinstance(value, tuple | list):
        return f"({', '.join(map(_code, value))}{',' if len(value) == 1 else ''})"
    value = value.item() if hasattr(value, "item") else value
    return f'float("{value}")' if value in (float("inf"), float("-inf")) else repr(value)
