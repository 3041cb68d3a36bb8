import pytest

from konsilium.extraction.extractor import Extractor


@pytest.fixture(scope="session")
def extractor():
    return Extractor()
