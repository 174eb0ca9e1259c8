import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "spektra.settings")

app = Celery("spektra")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
app.set_default()  # otherwise only the thread that imports this would publish through it
