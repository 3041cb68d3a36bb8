import pytest

from konsilium.storage.database import using


@pytest.fixture
def db(database):
    with using(database, create=True) as opened:
        yield opened
