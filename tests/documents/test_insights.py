import pytest
from django.utils import timezone

from memories import consent, store
from tests.helpers import days_ago, write


@pytest.fixture
def insights(api, child):
    return lambda: api.get(f"/api/children/{child.pk}/insights").data["results"]


@pytest.fixture
def at_school(paste):
    return lambda school, days: paste(f"School: {school}\n\nNote {days}.", dated=days_ago(days).date())


@pytest.mark.parametrize(
    ("promised", "given", "is_gap"),
    [
        ("EHCP specifies 20 hours of 1:1 support a week", "Gets 5 hours of 1:1 support a week", True),
        ("Will receive 20 hours of 1:1 support each week", "Only gets 5 hours of 1:1 support a week", True),
        ("Plan specifies individual support in class, 20 hours a week", "Gets 5 hours of TA support", True),
        ("EHCP gives 20 hours", "Only gets 5 hours a week", True),
        ("Plan specifies weekly speech therapy", "Has speech therapy once a term", True),
        ("Plan specifies weekly occupational therapy", "No longer has occupational therapy", True),
        ("EHCP specifies 20 hours of 1:1 support a week", "Gets 20 hours of 1:1 support a week", False),
        ("EHCP specifies 20 hours of 1:1 support a week", "Gets 5 hours of 1:1 support a day", False),
        ("EHCP specifies 20 hours of 1:1 support a week", "Has 1 hour of speech therapy a week", False),
        ("Plan specifies speech therapy, 60 minutes a week", "Has 30 minutes of speech therapy twice a week", False),
        ("Requested 20 hours of 1:1 support in the EHCP", "Gets 5 hours of 1:1 support a week", False),
    ],
)
def test_less_support_than_the_plan_says_is_an_insight(child, insights, promised, given, is_gap):
    cited = [str(write(child, promised, "ehcp").pk), str(write(child, given, "provision").pk)]
    found = [(insight["memory_type"], insight["kind"], insight["memory_ids"]) for insight in insights()]
    assert found == [("insight", "support_gap", cited)] * is_gap


def test_an_insight_vanishes_with_a_memory_and_while_remembering_is_paused(parent, child, insights):
    write(child, "EHCP specifies 20 hours of 1:1 support a week", "ehcp")
    given = write(child, "Gets 5 hours of 1:1 support a week", "provision")
    consent.restrict(child, restricted=True)
    assert insights() == []
    consent.restrict(child, restricted=False)
    assert len(insights()) == 1
    store.forget(given, by=parent, now=timezone.now())
    assert insights() == []


def test_a_senco_from_before_a_move_is_pointed_out(child, insights, at_school):
    at_school("Oakfield Primary School", 300)
    senco = write(child, "SENCO is Mrs Okoro", "professional", at=days_ago(200))
    assert insights() == []
    at_school("Brookside Academy", 30)
    found = {insight["kind"]: insight for insight in insights()}["staff_before_move"]
    assert "Mrs Okoro" in found["text"]
    assert str(senco.pk) in found["memory_ids"]


def test_old_advice_is_pointed_out_and_new_advice_is_not(child, insights):
    old = write(child, "Recommended: a laptop for written work", "provision", at=days_ago(120))
    write(child, "Recommended: ear defenders", "provision", at=days_ago(10))
    assert [insight["memory_ids"] for insight in insights()] == [[str(old.pk)]]


def test_the_school_journey_is_told_in_order_and_loses_a_deleted_school(parent, child, insights, at_school):
    for school, days in ("Oakfield Primary", 900), ("Brookside Academy", 500), ("Oakfield Primary", 30):
        at_school(school, days)
    (journey,) = insights()
    assert journey["memory_type"] == "narrative"
    assert [part.split(" (")[0].split(": ")[-1] for part in journey["text"].split(", then ")] == [
        "Oakfield Primary",
        "Brookside Academy",
        "Oakfield Primary",
    ]
    store.forget(child.memories.get(fact__contains="Brookside"), by=parent, now=timezone.now())
    assert insights() == []
