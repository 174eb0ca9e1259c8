from typing import Any

import django_filters
from django.db.models import Q

from memories import classifying
from memories.models.memory import STATES, MemoryQuerySet, choices
from memories.vocabulary import Category, ContentType, ExtractedType, MemoryType, State, Status


class MemoryFilter(django_filters.FilterSet):
    state = django_filters.ChoiceFilter(choices=[*choices(State), ("all", "All")], method="in_state")
    category = django_filters.ChoiceFilter(choices=choices(Category))
    status = django_filters.ChoiceFilter(choices=choices(Status))
    q = django_filters.CharFilter(method="with_words", max_length=200)
    tag = django_filters.CharFilter(method="with_tag")
    source = django_filters.CharFilter()
    conversation = django_filters.UUIDFilter("origin__conversation")
    document = django_filters.UUIDFilter("origin__document")
    extracted_type = django_filters.ChoiceFilter(choices=choices(ExtractedType))
    extracted_key = django_filters.CharFilter()
    content_type = django_filters.ChoiceFilter(choices=choices(ContentType))
    # Last, as it is worked out from each row that the others leave.
    memory_type = django_filters.ChoiceFilter(choices=choices(MemoryType), method="of_type")

    def filter_queryset(self, queryset: Any) -> Any:
        return super().filter_queryset(queryset if self.form.cleaned_data["state"] else queryset.active())

    def in_state(self, memories: MemoryQuerySet, name: str, state: State) -> MemoryQuerySet:
        return memories.filter(STATES.get(state, Q()))

    def with_words(self, memories: MemoryQuerySet, name: str, words: str) -> MemoryQuerySet:
        return memories.filter(*(Q(fact__icontains=word) for word in words.split()))

    def with_tag(self, memories: MemoryQuerySet, name: str, tag: str) -> MemoryQuerySet:
        return memories.filter(tags__contains=[tag.lower()])

    def of_type(self, memories: MemoryQuerySet, name: str, wanted: str) -> MemoryQuerySet:
        rows = memories.values_list("pk", "fact", "category", "content_type")
        return memories.filter(
            pk__in=[
                pk
                for pk, fact, category, content_type in rows
                if classifying.memory_type(fact, Category(category), ContentType(content_type)) == wanted
            ]
        )
