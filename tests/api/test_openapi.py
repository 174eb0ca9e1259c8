"""The OpenAPI description: complete, true of the running site, and readable in a browser."""

import re
from contextlib import suppress

import pytest
import schemathesis
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.validation import validate_schema
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis.errors import Unsatisfiable
from playwright.sync_api import expect
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from memories.api import reference
from memories.api.examples import EXAMPLES
from tests.api.wire import user, wait_until_read

CHECKS = [not_a_server_error, status_code_conformance, content_type_conformance, response_schema_conformance]
TWO_CANDIDATES = """
from children.models import Message
said = Message.objects.filter(conversation={conversation_id!r}).first()
kinds = dict(category="FACT", memory_category="preference", status="current", reason="unsure", decision="waiting")
for fact in ("Loves maths", "Loves chess"):
    print(said.child.candidates.create(origin=said, fact=fact, confidence=0.5, **kinds).pk)
"""
# Those that undo something come after it, and those that leave nothing to work on come last.
LAST = [
    *("post_end", "post_resume", "delete_memory_detail", "post_restore", "patch_memory_detail"),
    *("delete_memory_list", "delete_document_detail", "delete_conversation_detail"),
    *("patch_child_detail", "delete_child_detail"),
]


def test_the_description_is_valid_and_nothing_was_guessed():
    GENERATOR_STATS.reset()
    reference.description.cache_clear()
    description = reference.description()
    validate_schema(description)
    assert not GENERATOR_STATS
    operations = [operation for path in description["paths"].values() for operation in path.values()]
    assert [op["operationId"] for op in operations if not (op.get("summary") and op.get("tags"))] == []


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_example_has_the_fields_of_its_shape(name):
    shape = reference.description()["components"]["schemas"][name]
    assert set(shape.get("required", [])) <= shape["example"].keys() <= shape["properties"].keys()


@pytest.fixture
def ids(live):
    """Real things of every kind, so that generated requests get past the 404s."""

    def create(path, **body):
        return live.api.post(f"/api/{path}", json=body).raise_for_status().json().get("id")

    child, sibling = (create("children", name=name, consent=True, family="generated") for name in ("Alfie", "Mia"))
    ids = {"child_id": child, "sibling": sibling, "conversation_id": create(f"children/{child}/conversations")}
    create(f"conversations/{ids['conversation_id']}/messages", messages=[user("Alfie has dyslexia.")])
    ids["memory_id"] = create("memory/add", child_id=child, text="Loves trains", observed_at="2020-01-01T00:00:00Z")
    ids["move"] = create("memory/add", child_id=child, text="Loves ballet")
    ids["document_id"] = create(f"children/{child}/documents", text="Alfie has asthma.", dated="2025-01-01")
    wait_until_read(live.api, ids["conversation_id"])
    ids["accept"], ids["reject"] = live.python(TWO_CANDIDATES.format(**ids)).split()
    return ids


def test_generated_requests_meet_no_500_and_no_answer_outside_the_description(live, ids):
    description = schemathesis.openapi.from_url(f"{live.url}/api/schema")
    operations = {
        op.definition.raw["operationId"]: op for op in (found.ok() for found in description.get_all_operations())
    }
    in_order = [name for name in operations if name not in LAST] + LAST
    never_succeeded = [name for name in in_order if min(statuses_from(operations[name], live, ids)) >= 300]
    assert never_succeeded == ["memory_stats"]  # keys are never staff


def statuses_from(operation, live, ids):
    if own := ids.get(operation.path.rpartition("/")[2]):  # accept, reject and move each use up what they are given
        ids = ids | {"candidate_id": own, "memory_id": own}
    real = {name: ids[name] for name in re.findall(r"{(\w+)}", operation.path)}
    headers = live.headers | {"X-Spektra-Child": ids["child_id"], "X-Spektra-Conversation": ids["conversation_id"]}
    statuses = []

    def attempt(case):
        case.path_parameters = real
        if isinstance(case.body, dict) and "child_id" in case.body:
            case.body["child_id"] = ids["sibling" if operation.path.endswith("/move") else "child_id"]
        statuses.append(case.call_and_validate(headers=headers, checks=CHECKS).status_code)

    # Random text seldom makes a sound request, so the documented example goes first.
    for examples in operation.get_strategies_from_examples():
        for_each(examples, attempt, count=1)
    has_input = len(operation.query) or len(operation.body)
    for mode in GenerationMode if has_input else [GenerationMode.POSITIVE]:
        with suppress(Unsatisfiable):
            cases = operation.as_strategy(generation_mode=mode, path_parameters=real)
            for_each(cases, attempt, count=12 if has_input else 1)
    return statuses


def for_each(cases, attempt, *, count):
    options = settings(max_examples=count, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    seed(7)(options(given(cases)(lambda case: attempt(case))))()


def test_the_reference_page_makes_a_request_with_a_key(live, live_child, open_page):
    page = open_page()
    page.goto(f"{live.url}/api/docs")
    page.get_by_role("button", name="Authorize").first.click()
    page.get_by_label("auth-bearer-value").fill(live.secret)
    page.get_by_role("button", name="Apply credentials").first.click()
    page.get_by_role("button", name="Close").first.click()
    page.get_by_text("List your children").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text(live_child, timeout=15_000)
