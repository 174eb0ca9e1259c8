import json
from collections import Counter
from pathlib import Path

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command

from memories.evaluation import cases, running, scoring
from memories.evaluation.scoring import Added, Result
from tests.mock_model import fact

CASE = {
    "id": "one",
    "kind": "update",
    "date": "2026-10-14",
    "child": {"name": "Alfie", "pronouns": "he"},
    "known": [
        {"id": "old", "category": "school", "fact": "Attends Riverside"},
        {"id": "kept", "category": "diagnosis", "fact": "Has autism"},
    ],
    "messages": [{"role": "user", "content": "He started at Oakfield. He loves trains"}],
    "expect": [
        {"fact": "Attends Oakfield", "category": ["school"], "match": ["oakfield"]},
        {"fact": "Loves trains", "category": ["preference"], "match": ["train"]},
    ],
    "forbid": [{"fact": "Has dyslexia", "match": ["dyslex"], "unless": "sister"}],
    "retire": ["old"],
}


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "cases.jsonl"
    path.write_text(json.dumps(CASE) + "\n")
    return path


def test_one_memory_answers_one_label_and_chat_is_not_a_fact():
    added = [
        Added("history", "Loves trains at Oakfield"),
        Added("preference", "We love trains"),
        Added("diagnosis", "Has dyslexia"),
        Added("diagnosis", "Sister has dyslexia"),
    ]
    judgement = scoring.judge(cases.Case.model_validate(CASE), Result(added, retired=["kept"], questions=1))
    assert scoring.figures(judgement.counts) == {
        "precision": 0.25,
        "recall": 0.5,
        "category": 0,
        "harm": 1,
        "update": 0,
        "wrongly_retired": 1,
        "questions": 0.25,
    }


def test_the_command_scores_the_configured_model_and_leaves_no_data(db, model, file, capsys):
    def rows():
        return {table: table.objects.count() for table in apps.get_models()}

    before = rows()
    model.will_extract(fact("Attends Oakfield", "school", "started at Oakfield"))
    call_command("evaluate", file, "--explain")
    lines = capsys.readouterr().out.splitlines()
    assert "one missed: Loves trains" in lines
    assert lines[-1].split() == ["all", "1", "1.000", "0.500", "1.000", "0.000", "1.000", "0.000", "0.000"]
    assert rows() == before


def test_a_failing_model_is_an_error_and_not_a_low_score(db, model, file, monkeypatch):
    monkeypatch.setattr(running, "RETRY_SECONDS", 0)
    for _ in range(5):
        model.will_fail(503)
    with pytest.raises(CommandError, match="could not be read"):
        call_command("evaluate", file)


def test_a_malformed_case_is_named_by_line_and_field(file):
    file.write_text(json.dumps(CASE) + "\n" + json.dumps(CASE | {"date": "soon"}))
    with pytest.raises(CommandError, match="line 2: date"):
        call_command("evaluate", file)


FLOORS = {
    cases.BUNDLED: {"precision": 0.96, "recall": 0.82, "category": 0.97, "update": 0.90},
    Path(__file__).parents[1] / "cases/documents.jsonl": {"precision": 0.90, "recall": 0.75},
}
CEILINGS = {"harm": 0.02, "wrongly_retired": 0.02, "questions": 1 / 3}


@pytest.mark.parametrize("sample", FLOORS, ids=["conversations", "documents"])
def test_the_built_in_extractor_s_figures_do_not_fall(db, sample):
    counts = sum((scoring.judge(case, running.run(case)).counts for case in cases.load(sample)), Counter())
    figures = scoring.figures(counts)
    assert {name: figures[name] for name, floor in FLOORS[sample].items() if figures[name] < floor} == {}
    assert {name: figures[name] for name, ceiling in CEILINGS.items() if (figures[name] or 0) > ceiling} == {}
