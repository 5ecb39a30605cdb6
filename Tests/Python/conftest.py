import shutil
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def command():
    """Runs the `sheaf` command that was installed with the package."""
    path = shutil.which("sheaf", path=Path(sys.executable).parent) or shutil.which("sheaf")
    return lambda *words: subprocess.run(
        [path, *map(str, words)], capture_output=True, text=True, check=False
    )


@pytest.fixture
def flights(tmp_path, monkeypatch):
    """A small file in the current folder."""
    monkeypatch.chdir(tmp_path)
    Path("flights.csv").write_text(
        "carrier,month,arr_delay\nUA,1,10\nAA,1,\nUA,2,7\nDL,1,-4\nAA,1,30\nUA,1,20\n"
    )
    return "flights.csv"
