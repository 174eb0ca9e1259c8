from importlib import import_module

from django.apps import AppConfig


class WiringConfig(AppConfig):
    name = "spektra"

    def ready(self) -> None:
        # Not imported by the package itself, so that the command line starts without Celery.
        import_module("spektra.celery")
