"""The screen of one table, and its parts."""
