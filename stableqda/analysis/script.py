"""A Python script that reproduces a study's numbers. Users' text enters it only through repr."""

from pprint import pformat

from stableqda.analysis.comparison import Comparison
from stableqda.analysis.study import Study

_HEAD = '''"""Reproduces the diagnosis and the comparison of the "Your data" page of stableqda."""

{imports}

{source}
settings = {settings}
study = Study(table, settings).run()
verdict = judge(study.comparison, study.diagnosis)

print(study.diagnosis)
print(study.comparison.table().to_string(float_format="{{:.6f}}".format))
print(verdict.headline, verdict.certainty, verdict.advice, verdict.rule, sep="\\n")

# As scikit-learn classifiers: Recommended is stableqda.DiscriminantCV, scored by the metric,
# and a row whose study.comparison.entries[name].model is a Spec is
# stableqda.StableQDA(**dataclasses.asdict(spec)).
'''
_WHAT_IF = """
entry = {entry}
plan = {plan}
print(study.what_if(entry, plan).run().table().to_string(float_format="{{:.6f}}".format))
"""


def reproducing_script(
    study: Study, file_name: str, bundled: str | None = None, what_if: Comparison | None = None
) -> str:
    """It reads the bundled set, or else the file given as its argument, by default `file_name`."""
    names = "Aim, Entry, " * bool(what_if) + "Plan, Settings, Study, judge"
    imports = [f"from stableqda.analysis import {names}"]
    if bundled:
        imports.append("from stableqda.bundled import load_bundled")
        source = f"table = load_bundled({bundled!r})"
    else:
        imports = ["import sys\n", *imports, "from stableqda.tables import read_table"]
        options = "".join(f", {k}={v!r}" for k, v in study.table.reading.overrides.items())
        source = (
            f"path = sys.argv[1] if len(sys.argv) > 1 else {file_name!r}\n"
            f"table = read_table(path{options})"
        )
    imports += ["from stableqda.core.spec import Spec"] * bool(what_if)
    script = _HEAD.format(imports="\n".join(imports), source=source, settings=_code(study.settings))
    if what_if:
        (entry,) = what_if.entries.values()
        script += _WHAT_IF.format(entry=_code(entry), plan=_code(what_if.plan))
    return script


def _code(settings: object) -> str:
    return pformat(settings, width=88, compact=True).replace("\n", "\n" + " " * 4)
