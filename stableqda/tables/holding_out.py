"""The ways to hold a table's rows out, and the one that gives a score that holds on new data."""

from dataclasses import dataclass

import numpy as np

from stableqda.core.arrays import Bools, Ints
from stableqda.core.holdout.copies import copy_groups
from stableqda.core.holdout.folds import joined_groups
from stableqda.core.holdout.neighbours import blocks_of_rows, neighbour_blocks
from stableqda.errors import InputError
from stableqda.tables.categories import distinct_cells, spelling_key
from stableqda.tables.dataset import Choice, Dataset
from stableqda.tables.groups import can_be_held_out, group_numbers, stem_groups
from stableqda.tables.kinds import TEST_WORDS, TRAINING_WORDS, VALIDATION_WORDS
from stableqda.tables.names import words_of
from stableqda.tables.phrases import counted, named, quoted
from stableqda.tables.roles import GROUP, IDENTIFIER, SPLIT
from stableqda.tables.table import Table

_YES = {"1", "true", "yes", "y", "t"}


@dataclass(frozen=True, eq=False)
class HoldOut:
    """One way to hold rows out. With neither `groups` nor `test`, they are drawn at random."""

    key: str
    title: str
    sentence: str  # what is held out, and why
    groups: Ints | None = None  # (n,) rows that share a number stay together
    test: Bools | None = None  # (n,) the rows to score, after learning from the others


def ways_to_hold_out(table: Table, choice: Choice, data: Dataset) -> list[HoldOut]:
    """The ways that suit this table, the default first.

    That is the user's group or split, or else the first that applies of: a subject column, an
    identifier's stem, the file's split, blocks of alike neighbours, copies together, random rows.
    """
    chosen = choice.overrides["roles"]
    copies = copy_groups(data.X, data.codes)
    ways: list[HoldOut] = []
    for name in choice.having(GROUP):
        if not choice.columns[name].numeric:  # recordings S01_1 and S01_2 may each have many rows
            ways += _by_stem(table, name, data, copies)
        ways.append(_by_group(table, name, data, copies))
    for name in choice.having(IDENTIFIER)[:3]:
        if not choice.columns[name].numeric:
            ways += _by_stem(table, name, data, copies)
    doubtful: list[HoldOut] = []
    for name in choice.having(SPLIT):
        way = _by_split(table, name, data, ways[0].groups if ways else copies)
        fault = _fault_of_split(way.test, data, name)
        if fault and name in chosen:
            raise InputError(fault)
        if not fault:
            sound = name in chosen or not _is_parted(copies, way.test)
            (ways if sound else doubtful).append(way)
    chosen_keys = {f"{role}:{name}" for name, role in chosen.items()}
    ways.sort(key=lambda way: way.key not in chosen_keys)

    blocks, alike = _by_blocks(data, copies)
    if alike:
        ways.append(blocks)
    if copies is not None:
        sentence = (
            f"Rows are held out at random, each with its copies, because {_copies(copies)} and a "
            "model would be scored on rows that it had seen."
        )
        ways.append(HoldOut("copies", "Random rows, copies together", sentence, copies))
    why = (
        "although some belong together, so the scores may be too good"
        if ways
        else "since nothing shows that any belong together"
    )
    ways.append(HoldOut("rows", "Random rows", f"Rows are held out at random, {why}."))
    return ways + doubtful + ([] if alike else [blocks])


def _renumbered(groups: Ints) -> Ints:
    return np.unique(groups, return_inverse=True)[1]


def _copies(copies: Ints) -> str:
    surplus = len(copies) - copies.max() - 1
    return (
        f"{surplus:,} of the {len(copies):,} rows {'is a copy' if surplus == 1 else 'are copies'}"
    )


def _joined(groups: Ints, copies: Ints | None) -> Ints:
    """Groups that share a copy become one, unless that would leave too few to hold out."""
    joined = joined_groups(groups, copies)
    if joined is None or copies is None:
        return groups
    largest = max(len(groups) / 4, np.bincount(groups).max())
    return joined if np.bincount(joined).max() <= largest else groups


def _by_group(table: Table, name: str, data: Dataset, copies: Ints | None) -> HoldOut:
    groups = _renumbered(group_numbers(table, name)[data.rows])
    if groups.max() == 0:
        raise InputError(f"All rows have the same {quoted(name)}, so no group can be held out.")
    sentence = (
        f"Rows with the same {quoted(name)} are held out together "
        f"({counted(groups.max() + 1, 'group')}), so that the scores are for new ones."
    )
    return HoldOut(f"group:{name}", f"Groups by {quoted(name)}", sentence, _joined(groups, copies))


def _by_stem(table: Table, name: str, data: Dataset, copies: Ints | None) -> list[HoldOut]:
    if (found := stem_groups(table, name)) is None:
        return []
    groups, example, stem = found
    groups = _renumbered(groups[data.rows])
    if not can_be_held_out(groups, data.codes):
        return []
    sentence = (
        f"Rows whose {quoted(name)} has the same stem, such as {quoted(stem)} in "
        f"{quoted(example)}, are held out together ({counted(groups.max() + 1, 'group')}), so "
        "that the scores are for new ones."
    )
    title = f"Groups by the stem of {quoted(name)}"
    return [HoldOut(f"stem:{name}", title, sentence, _joined(groups, copies))]


def _by_split(table: Table, name: str, data: Dataset, groups: Ints | None) -> HoldOut:
    """`groups` are for the folds inside the training rows."""
    positions, cells = distinct_cells(table, name)
    positions = positions[data.rows]
    marks = _test_marks(name, cells, np.bincount(positions[positions >= 0], minlength=len(cells)))
    test = np.isin(positions, [cells.index(mark) for mark in marks])
    sentence = (
        f"The {counted(test.sum(), 'row')} with {named(marks)} in {quoted(name)} are held out, and "
        f"the other {(~test).sum():,} are learnt from, as the file itself divides them."
    )
    return HoldOut(f"split:{name}", f"The file's split, {quoted(name)}", sentence, groups, test)


def _test_marks(name: str, cells: list[str], counts: Ints) -> list[str]:
    """The values that mark test rows: by their words, by the column's name, or else the rarest."""
    for words in (TEST_WORDS, VALIDATION_WORDS):
        if marks := [cell for cell in cells if words.fullmatch(cell)]:
            return marks
    if any(map(TRAINING_WORDS.fullmatch, cells)):
        return [cell for cell in cells if not TRAINING_WORDS.fullmatch(cell)]
    raised = [cell for cell in cells if spelling_key(cell).lower() in _YES]
    says_test = any(map(TEST_WORDS.fullmatch, words_of(name)))
    if raised and says_test != any(map(TRAINING_WORDS.fullmatch, words_of(name))):
        return raised if says_test else [cell for cell in cells if cell not in raised]
    return [cells[len(cells) - 1 - int(counts[::-1].argmin())]]


def _fault_of_split(test: Bools | None, data: Dataset, name: str) -> str | None:
    if test is None or not test.any():
        return f"None of the test rows of {quoted(name)} has a class, so nothing can be scored."
    learnt = np.bincount(data.codes[~test], minlength=len(data.classes))
    if learnt.min() < 2:
        return (
            f"The training rows of {quoted(name)} have {counted(learnt.min(), 'row')} of class "
            f"{quoted(data.classes[int(learnt.argmin())])}, too few to learn it from."
        )
    return None


def _is_parted(copies: Ints | None, test: Bools | None) -> bool:
    """Whether more than one test row in a hundred has a copy among the training rows."""
    if copies is None or test is None:
        return False
    return bool(np.isin(copies[test], copies[~test]).mean() > 0.01)


def _by_blocks(data: Dataset, copies: Ints | None) -> tuple[HoldOut, bool]:
    """Blocks of neighbouring rows, in which a copy goes with its first, and if they are needed."""
    first = slice(None) if copies is None else np.unique(copies, return_index=True)[1]
    X, codes = data.X[first], data.codes[first]
    needed = neighbour_blocks(X, codes)
    blocks = blocks_of_rows(X, codes) if needed is None else needed
    why = (
        "which shows whether their order matters"
        if needed is None
        else "because neighbours are alike, as the rows of one subject or period are"
    )
    sentence = f"Blocks of neighbouring rows are held out, {why}"
    if copies is not None:
        blocks, sentence = blocks[copies], f"{sentence}; {_copies(copies)}, and stay with the first"
    return HoldOut("blocks", "Blocks of rows", f"{sentence}.", blocks), needed is not None
