import pytest
from django.core.cache import cache
from hypothesis import settings as hypothesis_settings
from rest_framework.test import APIClient

from children.models import ApiKey, User
from tests.helpers import add_child
from tests.mock_model import MockModel

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _quick_and_clean(settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    cache.clear()


@pytest.fixture
def model(settings):
    """Names a hosted model, which is a mock on loopback. Ask for it before `child`, whose consent then covers it."""
    mock = MockModel()
    settings.MODEL, settings.MODEL_URL, settings.MODEL_HOST = "mock", mock.url, "127.0.0.1"
    settings.EXTRACTOR, settings.MODEL_TIMEOUT = "model", 5
    yield mock
    mock.close()


@pytest.fixture
def parent(db):
    return User.objects.create_user("parent@example.com", "a long invented password")


@pytest.fixture
def child(parent):
    return add_child(parent)


@pytest.fixture
def api(parent):
    """The API, signed in as `parent`."""
    client = APIClient()
    client.force_login(parent)
    return client


@pytest.fixture
def keyed(db):
    """The API, with a new key, which is `keyed.key`."""
    client = APIClient()
    client.key, secret = ApiKey.issue("test")
    client.credentials(HTTP_AUTHORIZATION=f"Bearer {secret}")
    return client
