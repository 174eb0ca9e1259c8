"""Measuring extraction on labelled cases. `docs/evaluation.md` describes the cases and the figures."""
