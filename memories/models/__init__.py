from memories.models.candidate import Decision, MemoryCandidate
from memories.models.memory import Memory, MemoryEvent
from memories.models.operations import ErasureReceipt, ExtractionRun, JobRun
from memories.models.profile import ProfileLine

__all__ = [
    "Decision",
    "ErasureReceipt",
    "ExtractionRun",
    "JobRun",
    "Memory",
    "MemoryCandidate",
    "MemoryEvent",
    "ProfileLine",
]
