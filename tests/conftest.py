import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def textbook():
    """The folder of textbook data and answers, which may not be redistributed."""
    folder = os.environ.get("TEXTBOOK_DATA")
    if not folder:
        pytest.skip("set TEXTBOOK_DATA to the folder that holds trees.json, tables/ and harrington/")
    return Path(folder)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """With NO_SKIPS set, as it is in CI, a skipped test fails."""
    report = yield
    if report.skipped and os.environ.get("NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"not allowed to skip: {report.longrepr}"
    return report
