from pathlib import Path

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from memories.extraction import pipeline


@pytest.fixture
def sample():
    return lambda name: (Path(__file__).parent / "files" / name).read_bytes()


@pytest.fixture
def documents(child):
    return f"/api/children/{child.pk}/documents"


@pytest.fixture
def upload(api, documents):
    def send(name, data, **fields):
        return api.post(documents, {"file": SimpleUploadedFile(name, data), **fields}, format="multipart")

    return send


@pytest.fixture
def paste(api, child, documents):
    """Add text, read it as a worker would, and give the document as the API then shows it."""

    def send(text, **fields):
        added = api.post(documents, {"text": text, **fields})
        assert added.status_code == 202, added.data
        pipeline.drain(child.documents.get(pk=added.data["id"]).pk)
        return api.get(f"{documents}/{added.data['id']}").data

    return send
