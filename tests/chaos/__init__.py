"""The chaos run: `python -m tests.chaos`. See docs/chaos.md."""
