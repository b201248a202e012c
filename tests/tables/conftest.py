"""Tables for the tests: made from columns, or read from the folder of cases."""

from pathlib import Path

import pandas as pd
import pytest

from stableqda.tables import read_table


@pytest.fixture
def table_of():
    return lambda **columns: read_table(pd.DataFrame(columns).to_csv(index=False).encode())


@pytest.fixture
def case():
    return lambda name: read_table(Path(__file__).parent / "cases" / name)
