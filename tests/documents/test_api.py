from memories.extraction import pipeline


def test_pasted_text_is_read(api, child):
    path = f"/api/children/{child.pk}/documents"
    added = api.post(path, {"title": "Letter", "text": "Mia has a diagnosis of autism.", "dated": "2026-03-01"})
    assert (added.status_code, added.data["unread"]) == (202, 1)
    pipeline.drain(child.documents.get().pk)
    assert api.get(path).data["results"][0]["memories"] == 1
    assert api.delete(f"{path}/{added.data['id']}?memories=true").status_code == 204
    assert not child.memories.active()
