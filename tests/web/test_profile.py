import pytest
from django.urls import reverse
from django.utils import timezone

from memories import profile, store
from memories.models import ProfileLine
from tests.helpers import add_child, write


def save(api, child, *lines):
    fields = {"form-TOTAL_FORMS": len(lines), "form-INITIAL_FORMS": len(lines)}
    for n, (memory, text) in enumerate(lines):
        line = {"memory": memory.pk, "chosen": "on", "text": text, "section": "important"}
        fields |= {f"form-{n}-{name}": value for name, value in line.items()}
    return api.post(reverse("pages:edit_profile", args=[child.pk]), fields, format="multipart")


def shown(child):
    return {line.text: line.section for line in profile.lines_of(child)[0]}


def test_the_suggestion_is_positive_and_keeps_safety_facts(child):
    for text, category in [
        ("Is brilliant at drawing", "behaviour"),
        ("Is not good at sharing", "behaviour"),
        ("Hits other children when upset", "behaviour"),
        ("Loves trains", "preference"),
        ("Calmed by the trampoline", "preference"),
        ("Has a peanut allergy", "diagnosis"),
        ("Has autism", "diagnosis"),
        ("Waiting for speech therapy", "provision"),
        ("Was adopted in 2021", "history"),
    ]:
        write(child, text, category)
    assert shown(child) == {
        "Is brilliant at drawing": "appreciate",
        "Loves trains": "important",
        "Calmed by the trampoline": "support",
        "Has a peanut allergy": "support",
    }


@pytest.mark.parametrize("verb", [store.forget, store.end])
def test_an_edited_line_goes_at_once_with_its_memory(api, parent, child, verb):
    trains, music = write(child, "Loves trains"), write(child, "Loves music")
    save(api, child, (trains, "Ask me about steam engines"), (music, "I love music"))
    assert "steam engines" in api.get(reverse("pages:profile", args=[child.pk])).text
    verb(trains, by=parent, now=timezone.now())
    for page in ("profile", "edit_profile"):
        html = api.get(reverse(f"pages:{page}", args=[child.pk])).text
        assert "I love music" in html
        assert "steam engines" not in html


def test_lines_are_exported_and_go_when_consent_is_withdrawn(api, child):
    save(api, child, (write(child, "Loves trains"), "Ask me about steam engines"))
    assert "steam engines" in api.get("/account/copy.json").text
    assert "steam engines" in api.get("/account/copy").text
    api.patch(f"/api/children/{child.pk}", {"consent": False})
    assert not ProfileLine.objects.exists()


def test_a_line_cannot_be_put_on_another_childs_memory(api, parent, child):
    theirs = write(add_child(parent, "Sam"), "Loves buses")
    assert save(api, child, (theirs, "Planted")).status_code == 302
    assert not ProfileLine.objects.exists()


@pytest.mark.parametrize(("lines", "length", "message"), [(19, 5, "holds 18 lines"), (8, 200, "too long for one page")])
def test_more_than_a_page_is_refused_and_the_words_are_kept(api, child, lines, length, message):
    html = save(api, child, *[(write(child, "Loves trains"), "x" * length)] * lines).text
    assert message in html
    assert html.count(f">{'x' * length}</textarea>") == lines
    assert not ProfileLine.objects.exists()
