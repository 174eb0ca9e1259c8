from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memories import policy
from memories.vocabulary import Category, ContentType, StaleReason, Status
from tests.helpers import on

SAID = on("2026-03-10")


def staleness(category, status=Status.CURRENT, confirmed_at=SAID, **more):
    return policy.staleness(category=Category(category), status=status, confirmed_at=confirmed_at, **more)


@pytest.mark.parametrize(
    ("category", "days"),
    [
        ("school", 730),
        ("professional", 365),
        ("preference", 365),
        ("behaviour", 180),
        ("ehcp", 365),
        ("provision", 180),
    ],
)
def test_a_category_stays_fresh_for_its_period(category, days):
    assert staleness(category) == (SAID + timedelta(days=days), StaleReason.AGE)


@pytest.mark.parametrize("category", ["diagnosis", "history"])
def test_diagnoses_and_history_never_age(category):
    assert staleness(category, content_type=ContentType.MEETING) is None


def test_a_suspected_diagnosis_is_never_permanent():
    assert staleness("diagnosis", Status.PENDING) == (SAID + timedelta(days=180), StaleReason.STILL_PENDING)


@pytest.mark.parametrize(("content_type", "days"), [(ContentType.MEETING, 90), (ContentType.REFERENCE, 360)])
def test_the_kind_of_source_scales_the_period(content_type, days):
    assert staleness("provision", content_type=content_type).at == SAID + timedelta(days=days)


def test_a_plan_goes_stale_the_day_after_its_date():
    stale = staleness("history", planned=date(2026, 4, 1))
    assert (stale.at.date(), stale.reason) == (date(2026, 4, 2), StaleReason.DATE_PASSED)


@pytest.mark.parametrize(("said", "stale"), [("2026-08-31", "2026-09-01"), ("2026-09-01", "2027-09-01")])
def test_a_year_group_lasts_until_the_next_school_year(said, stale):
    found = staleness("school", confirmed_at=on(said), subjects={"year_group"})
    assert (found.at.date().isoformat(), found.reason) == (stale, StaleReason.NEW_SCHOOL_YEAR)


def test_only_school_staff_from_before_a_move_go_stale_with_it():
    moved = SAID + timedelta(days=5)
    assert staleness("professional", subjects={"senco"}, changed_school_at=moved) == (moved, StaleReason.CHANGED_SCHOOL)
    assert staleness("professional", subjects={"paediatrician"}, changed_school_at=moved).reason == StaleReason.AGE
    assert staleness("professional", subjects={"senco"}, changed_school_at=SAID).reason == StaleReason.AGE


def test_normalising_ignores_width_case_spacing_and_a_full_stop():
    assert policy.normalise(" Has\tＡＤＨＤ\n. ") == "has adhd"
    assert policy.fact_hash("Gets 15 hours") != policy.fact_hash("Gets 25 hours")


@given(st.lists(st.text("abcXYZ019é", min_size=1), min_size=1))
def test_the_hash_does_not_depend_on_how_a_fact_is_typed(words):
    assert policy.fact_hash(" ".join(words)) == policy.fact_hash("  \n".join(words).upper() + ".")
