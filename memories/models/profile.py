from django.db import models

from children.models.base import Record
from memories.models.memory import Memory


class ProfileLine(Record):
    """A memory that the parent has put on the one-page profile. It shows only while that memory is active."""

    class Section(models.TextChoices):
        APPRECIATE = "appreciate", "What people appreciate about me"
        IMPORTANT = "important", "What is important to me"
        SUPPORT = "support", "How to support me"

    memory = models.OneToOneField(Memory, models.CASCADE, related_name="profile_line")
    section = models.CharField(max_length=10, choices=Section)
    text = models.CharField(max_length=200, help_text="The parent's wording for the profile.")
