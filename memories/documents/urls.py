from django.urls import path

from memories.api import documents, insights
from memories.api.urls import CHILD

urlpatterns = [
    path(f"{CHILD}/documents", documents.DocumentList.as_view()),
    path(f"{CHILD}/documents/<uuid:document_id>", documents.DocumentDetail.as_view()),
    path(f"{CHILD}/insights", insights.InsightList.as_view()),
]
