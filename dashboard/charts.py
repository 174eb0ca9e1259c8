"""Plotly figures, as the JSON that plotly.js draws. Every label is one of our own words, never a user's."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

from memories.vocabulary import Category

Figure = dict[str, Any]

# Okabe and Ito's palette for colour-blind readers, with grey for its black.
OKABE_ITO = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", "#6b6b6b")
COLOURS = dict(zip(Category, OKABE_ITO, strict=True))
NEEDS_WHITE_TEXT = (OKABE_ITO[0], OKABE_ITO[-1])
FRESH, STALE = OKABE_ITO[:2]

LAYOUT = {
    "margin": {"l": 8, "r": 8, "t": 8, "b": 8},
    "font": {"family": "system-ui, sans-serif", "size": 13, "color": "#22302f"},
    "showlegend": False,
}
AXIS = {"automargin": True, "fixedrange": True, "gridcolor": "#e6e9e6", "zeroline": False}


def pie(rows: Sequence[Mapping[str, Any]]) -> Figure:
    rows = [row for row in rows if row["count"]]
    slices = {
        "type": "pie",
        "labels": [row["label"] for row in rows],
        "values": [row["count"] for row in rows],
        "customdata": [row["category"] for row in rows],
        "marker": {"colors": [row["colour"] for row in rows], "line": {"color": "#fff", "width": 2}},
        "sort": False,
        "direction": "clockwise",
        "texttemplate": "%{label}<br>%{percent:.0%}",
        "textfont": {"color": ["#fff" if row["colour"] in NEEDS_WHITE_TEXT else "#000" for row in rows]},
        "textposition": "inside",
        "insidetextorientation": "horizontal",
        "hovertemplate": "%{label}: %{value:,} (%{percent})<extra></extra>",
    }
    return {"data": [slices], "layout": LAYOUT | {"uniformtext": {"minsize": 11, "mode": "hide"}}}


def fresh_and_stale(rows: Sequence[Mapping[str, Any]]) -> Figure:
    bars = [
        {
            "type": "bar",
            "orientation": "h",
            "name": name.capitalize(),
            "y": [row["label"] for row in rows],
            "x": [row[name] for row in rows],
            "customdata": [row["category"] for row in rows],
            "marker": {"color": colour},
            "hovertemplate": f"%{{y}}: %{{x:,}} {name}<extra></extra>",
        }
        for name, colour in [("fresh", FRESH), ("stale", STALE)]
    ]
    layout = {
        "barmode": "stack",
        "showlegend": True,
        "legend": {"orientation": "h", "traceorder": "normal", "x": 0, "y": 1, "yanchor": "bottom"},
        "xaxis": _count_axis(max(row["count"] for row in rows)),
        "yaxis": AXIS | {"autorange": "reversed", "ticklabelstandoff": 6},
    }
    return {"data": bars, "layout": LAYOUT | layout}


def learned(weeks: Mapping[date, int]) -> Figure:
    bars = {
        "type": "bar",
        "x": [monday.isoformat() for monday in weeks],
        "y": list(weeks.values()),
        "marker": {"color": FRESH},
        "hovertemplate": "Week of %{x|%-d %B}: %{y:,}<extra></extra>",
    }
    layout = {
        "xaxis": AXIS | {"tickformat": "%b", "dtick": "M1", "showgrid": False},
        "yaxis": _count_axis(max(weeks.values())),
    }
    return {"data": [bars], "layout": LAYOUT | layout}


def _count_axis(largest: int) -> dict[str, Any]:
    """Left to itself, Plotly marks half a memory."""
    return AXIS | {"dtick": 1} if largest <= 6 else AXIS
