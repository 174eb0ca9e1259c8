"""mem0 at its quickest: pgvector with exact search, an index on the owner, no spaCy and no telemetry."""

import logging
import os
from collections.abc import Sequence
from pathlib import Path
from uuid import UUID

import psycopg
from mem0 import Memory
from mem0.embeddings.base import EmbeddingBase
from mem0.memory.main import _build_session_scope

from tools.bench.peer.contender import RESULTS, Child, Contender, Turn
from tools.meaning.minilm import DIMENSIONS, MiniLM

COPY_TO_CHILDREN = """
    INSERT INTO mem0
    SELECT gen_random_uuid(), vector, payload || jsonb_build_object('user_id', child)
    FROM unnest(%s::text[], %s::text[]) AS wanted (child, fact)
    JOIN mem0 ON payload->>'user_id' = 'originals' AND payload->>'data' = fact
    ORDER BY random()
"""


class LocalEmbedder(EmbeddingBase):
    """Quantised ONNX in this process, which is quicker than any of mem0's own embedders."""

    def __init__(self) -> None:
        super().__init__()
        self._model = MiniLM(Path(os.environ["MINILM"]))

    def embed(self, text: str, memory_action: str | None = None) -> list[float]:
        return self._model.embed(text).tolist()


class Mem0(Contender):
    def __init__(self) -> None:
        store = {"connection_string": os.environ["DATABASE_URL"], "embedding_model_dims": DIMENSIONS, "hnsw": False}
        self.memory = Memory.from_config(
            {
                "vector_store": {"provider": "pgvector", "config": store},
                "llm": {"provider": "openai", "config": {"model": "mock"}},
                "history_db_path": os.environ["MEM0_HISTORY"],
            }
        )
        self.memory.embedding_model = LocalEmbedder()

    def fill(self, children: Sequence[Child]) -> None:
        held = [(str(child.id), fact.text) for child in children for fact in child.facts]
        originals = [{"role": "user", "content": text} for text in {text for _, text in held}]
        self.memory.add(originals, user_id="originals", infer=False)
        with psycopg.connect(os.environ["DATABASE_URL"], autocommit=True) as database:
            database.execute(COPY_TO_CHILDREN, [list(column) for column in zip(*held, strict=True)])
            database.execute("DELETE FROM mem0 WHERE payload->>'user_id' = 'originals'")
            database.execute("CREATE INDEX IF NOT EXISTS mem0_owner ON mem0 ((payload->>'user_id'))")
            database.execute("VACUUM ANALYZE mem0")
        for child in children:
            history = [message for turn in child.history for message in _messages(turn)]
            self.memory.db.save_messages(history, _build_session_scope({"user_id": str(child.id)}))

    def recall(self, child_id: UUID, question: str) -> str:
        # Its default threshold would drop some relevant memories.
        found = self.memory.search(question, filters={"user_id": str(child_id)}, top_k=RESULTS, threshold=0)
        return "\n".join(memory["memory"] for memory in found["results"])

    def ingest(self, child_id: UUID, turn: Turn) -> None:
        self.memory.add(_messages(turn), user_id=str(child_id))

    def count(self, child_id: UUID) -> int:
        return len(self.memory.get_all(filters={"user_id": str(child_id)}, top_k=1000)["results"])


def _messages(turn: Turn) -> list[dict[str, str]]:
    return [{"role": "user", "content": turn.message}, {"role": "assistant", "content": turn.reply}]


if __name__ == "__main__":
    logging.getLogger("mem0.utils.spacy_models").disabled = True  # spaCy is left out on purpose
    Mem0().serve()
