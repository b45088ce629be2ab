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
