import pytest
from django.db import IntegrityError, connection, transaction

from children.models import Child
from children.prepared import FEW, insert, prepared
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
        insert(child)
    assert named(child.name) == [child]
    connection.close()
    assert named(child.name) == [child]


@pytest.mark.parametrize("count", [0, 1, FEW, FEW + 1])
def test_an_inserted_row_reads_back_as_it_was(child, count):
    details = {"category": "school", "tags": ['a "b", {c}'], "embedding": b"\0'\\"}
    rows = [Memory(child=child, fact_hash=str(number), **details) for number in range(count)]
    insert(*rows)
    names = [field.attname for field in Memory._meta.concrete_fields]
    stored = child.memories.order_by("fact_hash").values_list(*names)
    assert list(stored) == [tuple(getattr(row, name) for name in names) for row in rows]
