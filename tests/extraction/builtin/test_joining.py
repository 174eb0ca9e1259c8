import pytest

from memories.extraction.builtin.joining import joined


@pytest.mark.parametrize(
    ("words", "line"),
    [
        ("has a NG tube", "Has an NG tube"),
        ("has a SENCO", "Has a SENCO"),
        ("uses an walker , a iPad", "Uses a walker, an iPad"),
        ("has an SEN support", "Has SEN support"),
        ("has a speech therapy on Fridays", "Has speech therapy on Fridays"),
        ("has a speech therapy review", "Has a speech therapy review"),
        ("has Downs syndrome", "Has Down's syndrome"),
        ("attends Epsom Downs", "Attends Epsom Downs"),
        ("in Year seven", "In Year 7"),
        ("parent requested for a review", "Parent requested a review"),
        ("has OT twice times a week", "Has OT twice a week"),
        ("in yr2", "In Year 2"),
        ("iPad calms him", "iPad calms him"),
    ],
)
def test_words_are_set_as_english(words, line):
    assert joined(tuple(words.split())) == line
