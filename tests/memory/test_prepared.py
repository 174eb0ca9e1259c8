import pytest
from django.db import IntegrityError, OperationalError, connection, transaction

from children.models import Child
from children.models.accounts import conversation_of
from children.prepared import execute, prepared, saving, together
from memories.models import Memory
from tests.helpers import add_child


@prepared
def named(name):
    return Child.objects.filter(name=name).exclude(external_id__startswith="100%")


@pytest.mark.parametrize("name", ["O'Brien", "$1 %s %(x)s", "\\'); --", "Žofie 🙂"])
def test_an_argument_is_only_ever_data(parent, child, name):
    wanted = add_child(parent, name)
    (found,) = named(name)
    assert (found, found.name, found.created_at) == (wanted, name, wanted.created_at)


def test_no_result_is_kept(child):
    assert named(child.name) == [child]
    child.delete()
    assert named(child.name) == []


@pytest.mark.django_db(transaction=True)
def test_a_statement_outlives_a_rollback_and_is_prepared_again_on_a_new_connection(child):
    connection.close()
    with pytest.raises(IntegrityError), transaction.atomic():
        named(child.name)
        execute(*saving(Child(id=child.pk, family=child.family)))
    assert named(child.name) == [child]
    connection.close()
    assert named(child.name) == [child]


def test_a_new_row_reads_back_as_it_was(child):
    row = Memory(child=child, category="school", tags=['a "b", {c}'], embedding=b"\0'\\")
    execute(*saving(row))
    names = [field.attname for field in Memory._meta.concrete_fields]
    assert child.memories.values_list(*names).get() == tuple(getattr(row, name) for name in names)


def test_statements_that_run_together_keep_their_own_arguments(child):
    row = Memory(child=child, category="school", fact="Costs $1")
    assert together(saving(row), ("SELECT $2::text, $1::text", "a", "b")) == [("b", "a")]
    assert child.memories.get().fact == "Costs $1"


@pytest.mark.django_db(transaction=True)
def test_a_statement_that_opens_a_transaction_is_rolled_back_with_it(child):
    with transaction.atomic():
        execute(*saving(Memory(child=child, category="school")))
        transaction.set_rollback(True)
    assert not child.memories.exists()


@pytest.mark.django_db(transaction=True)
def test_a_lost_connection_is_an_outage_and_not_a_fault_in_the_statement():
    for sql in ("SELECT pg_terminate_backend(pg_backend_pid())", "SELECT 1", "SELECT 1"):
        with pytest.raises(OperationalError):
            execute(sql)
    connection.close()
    assert execute("SELECT 1") == [(1,)]


def test_related_rows_come_in_the_same_query(parent, child, django_assert_num_queries):
    conversation = child.conversations.create()
    with django_assert_num_queries(1):
        found = conversation_of(parent, conversation.pk)
        assert (found, found.child.name, found.child.family.user_id) == (conversation, child.name, parent.pk)


def test_saving_a_row_leaves_what_was_not_loaded(child):
    Memory.objects.create(child=child, category="school", embedding=b"kept")
    (row,) = prepared(lambda: Memory.objects.defer("embedding"))()
    row.fact = "Attends Oakfield"
    execute(*saving(row))
    assert child.memories.values_list("fact", "embedding").get() == ("Attends Oakfield", b"kept")
