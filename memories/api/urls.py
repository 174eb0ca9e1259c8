from django.urls import path

from memories.api import (
    adding,
    candidates,
    children,
    context,
    conversations,
    documents,
    insights,
    memories,
    proxy,
    reference,
)

CHILD = "api/children/<uuid:child_id>"
MEMORY = f"{CHILD}/memories/<uuid:memory_id>"
CANDIDATE = f"{CHILD}/candidates/<uuid:candidate_id>"
DOCUMENT = f"{CHILD}/documents/<uuid:document_id>"
CONVERSATION = "api/conversations/<uuid:conversation_id>"

urlpatterns = [
    path(f"{CHILD}/context", context.Context.as_view()),
    path("v1/chat/completions", proxy.ChatCompletions.as_view()),
    path("api/children", children.ChildList.as_view()),
    path(CHILD, children.ChildDetail.as_view()),
    path(f"{CHILD}/export", children.ChildExport.as_view()),
    path(f"{CHILD}/conversations", conversations.ConversationList.as_view()),
    path(CONVERSATION, conversations.ConversationDetail.as_view()),
    path(f"{CONVERSATION}/messages", conversations.MessageList.as_view()),
    path(f"{CONVERSATION}/reply", conversations.Reply.as_view()),
    path(f"{CHILD}/memories", memories.MemoryList.as_view()),
    path(f"{CHILD}/memories/count", memories.MemoryCount.as_view()),
    path(f"{CHILD}/memories/stale", memories.StaleList.as_view()),
    path(MEMORY, memories.MemoryDetail.as_view()),
    path(f"{MEMORY}/confirm", memories.Confirm.as_view()),
    path(f"{MEMORY}/restore", memories.Restore.as_view()),
    path(f"{MEMORY}/end", memories.End.as_view()),
    path(f"{MEMORY}/resume", memories.Resume.as_view()),
    path(f"{MEMORY}/move", memories.Move.as_view()),
    path(f"{CHILD}/timeline", memories.Timeline.as_view()),
    path(f"{CHILD}/candidates", candidates.CandidateList.as_view()),
    path(f"{CANDIDATE}/accept", candidates.Accept.as_view()),
    path(f"{CANDIDATE}/reject", candidates.Reject.as_view()),
    path(f"{CHILD}/documents", documents.DocumentList.as_view()),
    path(DOCUMENT, documents.DocumentDetail.as_view()),
    path(f"{DOCUMENT}/confirm", documents.ConfirmSubject.as_view()),
    path(f"{CHILD}/insights", insights.InsightList.as_view()),
    path("api/memory/add", adding.AddMemory.as_view()),
    path("api/schema", reference.schema, name="api-schema"),
    path("api/docs", reference.docs, name="api-docs"),
]
