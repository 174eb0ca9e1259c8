"""Every `ModelAdmin`. No other app's are loaded: allauth's and Django's own could edit accounts."""

from dashboard.admin import children, keys, memories, privacy

__all__ = ["children", "keys", "memories", "privacy"]
