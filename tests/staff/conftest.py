import pytest

from dashboard import roles
from tests.staff.team import hire, signed_in


@pytest.fixture
def reviewer(db):
    return signed_in(hire(roles.REVIEWERS))


@pytest.fixture
def officer(db):
    return signed_in(hire(roles.PRIVACY_OFFICERS))


@pytest.fixture
def administrator(db):
    return signed_in(hire(roles.ADMINISTRATORS))
