import httpx2
import pytest

from tests.helpers import add_child
from tests.mock_model import MockModel
from tests.site import Site


@pytest.fixture
def bot_child(model, keyed):
    """A key's child, whose parent has been told about the model."""
    return add_child(keyed.key)


@pytest.fixture(scope="session")
def _live():
    model = MockModel()
    variables = {"OPENAI_BASE_URL": model.url, "OPENAI_API_KEY": "operator-secret", "SPEKTRA_EXTRACTOR": "builtin"}
    with Site(SPEKTRA_MODEL="mock", **variables) as site:
        site.model, site.secret = model, site.key()
        site.headers = {"Authorization": f"Bearer {site.secret}"}
        with httpx2.Client(base_url=site.url, headers=site.headers, timeout=30, trust_env=False) as site.api:
            yield site
    model.close()


@pytest.fixture
def live(_live):
    """A running site with a mock model (`live.model`), and a client with a key (`live.api`)."""
    _live.model.queued.clear()
    return _live


@pytest.fixture
def live_child(live):
    return live.api.post("/api/children", json={"name": "Alfie", "pronouns": "he", "consent": True}).json()["id"]
