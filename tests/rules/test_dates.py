from datetime import UTC, date, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memories.language.dates import absolute, event_date, planned_date
from tests.rules.builders import NOW

REWORDED = {
    "Left in February of last year": "Left in February 2025",
    "Review was yesterday": "Review was on 9 March 2026",
    "Yesterday was her last day": "On 9 March 2026 was her last day",
    "Fell the day before yesterday": "Fell on 8 March 2026",
    "Starts at Brookside tomorrow": "Starts at Brookside on 11 March 2026",
    "Off school since Friday": "Off school since 6 March 2026",
    "Hearing is on Friday": "Hearing is on 13 March 2026",
    "Review is 3/11/26": "Review is on 3 November 2026",
    "Was excluded on 2/10": "Was excluded on 2 October 2025",
    "Review is on the 3rd of May": "Review is on 3 May 2026",
    "Operation is on the 8th": "Operation is on 8 April 2026",
    "Diagnosed two months ago": "Diagnosed in January 2026",
    "Diagnosed about 3 years ago": "Diagnosed in 2023",
    "Assessment is in six weeks": "Assessment is in April 2026",
    "Plan was issued last month": "Plan was issued in February 2026",
    "Will have his teeth checked in January": "Will have his teeth checked in January 2027",
    "Tribunal is next March": "Tribunal is in March 2027",
    "Plan must be issued by 15 February": "Plan must be issued by 15 February 2027",
    "Was diagnosed in June": "Was diagnosed in June 2025",
    "Was diagnosed in June last year": "Was diagnosed in June 2025",
    "Due to move in September": "Due to move in September 2026",
    "Left at Christmas": "Left at Christmas 2025",
    "Had grommets put in last Tuesday": "Had grommets put in on 3 March 2026",
    "Had surgery in February 9": "Had surgery on 9 February 2026",
    "Moved house last summer": "Moved house in summer 2025",
    "Will start OT next term": "Will start OT in summer 2026",
}


@pytest.mark.parametrize(("said", "written"), REWORDED.items())
def test_a_date_is_made_absolute_day_first(said, written):
    assert absolute(said, NOW) == written


@pytest.mark.parametrize(
    "fact",
    [
        "Has swimming on Monday",
        "Has OT every Tuesday",
        "Has been to five schools in seven years",
        "Needs 24/7 supervision",
        "Takes 1/2 a tablet",
        "SENCO is Mrs May",
        "TA is April",
        "Moved to May Park Primary",
        "In Year 7 may need a scribe",
        "Review was on 31/2/26",
        "Hearing is on 4 February 2027",
        "Is anxious in the last week of term",
        "Is miserable in the winter",
        "Is scared of Christmas",
        "Is upset by the smell of spring onions",
        "Is terrified of the dark at night",
    ],
)
def test_what_is_no_relative_date_is_left_alone(fact):
    assert absolute(fact, NOW) == fact


def test_the_day_is_the_one_in_the_uk():
    just_after_midnight = datetime(2026, 6, 30, 23, 30, tzinfo=UTC)
    assert absolute("Fell yesterday", just_after_midnight) == "Fell on 30 June 2026"


@pytest.mark.parametrize(
    ("fact", "last_day"),
    [
        ("Review is on 9 May 2026", date(2026, 5, 9)),
        ("Review is due in March 2026", date(2026, 3, 31)),
        ("Review is next month", date(2026, 4, 30)),
        ("Review was in March 2026", None),
        ("Diagnosed in 2026", None),
        ("Has autism", None),
    ],
)
def test_a_plan_runs_out_on_the_last_day_of_its_date(fact, last_day):
    assert planned_date(fact, NOW) == last_day


@pytest.mark.parametrize(
    ("fact", "day"),
    [("Left in June 2024", date(2024, 6, 1)), ("Adopted in 2019", date(2019, 1, 1)), ("Takes 2000 mg", None)],
)
def test_an_event_is_dated_by_its_wording(fact, day):
    assert event_date(fact) == day


moments = st.datetimes(datetime(1990, 1, 1), datetime(2090, 1, 1), timezones=st.just(UTC))  # noqa: DTZ001


@given(st.sampled_from(list(REWORDED)), moments)
def test_a_reworded_date_means_the_same_a_year_later(said, moment):
    written = absolute(said, moment)
    assert event_date(written)
    assert absolute(written, moment + timedelta(days=365)) == written


@given(st.dates(date(1990, 1, 1), date(2090, 1, 1)))
def test_figures_are_read_day_first(day):
    assert event_date(absolute(f"Review on {day.day}/{day.month}/{day.year}", NOW)) == day


@given(st.lists(st.sampled_from([*" ".join(REWORDED).split(), "99", "0", "29 Feb", "1.2.3"]), max_size=8), moments)
def test_a_planned_date_is_never_in_the_past(words, moment):
    assert (planned_date(" ".join(words), moment) or date.max) >= moment.date()


@pytest.mark.parametrize(("quote", "year"), [("Last year he had an op, in February", 2025), ("he had an op", 2026)])
def test_a_year_that_opens_the_quote_places_the_month(quote, year):
    assert absolute("Had an op in February", NOW, quote) == f"Had an op in February {year}"


def test_last_year_does_not_place_what_is_to_come():
    assert absolute("Review is on 3 May", NOW, "Last year was bad, review is on 3 May") == "Review is on 3 May 2026"
