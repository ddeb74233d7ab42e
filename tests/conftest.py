import os
from pathlib import Path

import pytest

from vws_core import Segmenter


@pytest.fixture(scope="session")
def data_dir():
    if not os.environ.get("VWS_DATA"):
        pytest.skip("VWS_DATA is not set, so the public corpora are not available")
    return Path(os.environ["VWS_DATA"])


@pytest.fixture(scope="session")
def segmenter():
    return Segmenter()
