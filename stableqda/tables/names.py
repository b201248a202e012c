"""Column names: making them unique, and what they suggest about a column."""

import re

from stableqda.tables.phrases import named

ROW_NAMES = "row name"
LABEL_NAME = re.compile(
    r"(?i)(class|label|target)(es|s|e)?([ _.]?(label|name|id|class))?|cls|y|outcome|response"
    r"|species|diagnosis|category|group|variety|klasse|clase|(is[ _]?)?fraud|survived|churn"
)


def words_of(name: str) -> list[str]:
    """customerID, Customer_id and "customer id" all give customer, id."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def unique_names(names: list[str], positions: list[int]) -> tuple[list[str], list[str]]:
    """Names for the columns at these positions in the file, and notes on those that changed."""
    taken, seen = set(names), set()
    unique, changed = [], []
    for name, position in zip(names, positions, strict=True):
        if not name or name in seen:
            base = name or f"column {position}"
            name, copy = base, 1
            while name in taken:
                copy += 1
                name = f"{base} ({copy})"
            taken.add(name)
            changed.append(name)
        seen.add(name)
        unique.append(name)
    if changed and any(names):
        return unique, [f"Columns with no name, or a repeated one, are called {named(changed)}."]
    return unique, []
