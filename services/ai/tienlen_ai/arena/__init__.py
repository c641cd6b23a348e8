"""The arena: one player against copies of another, on seeded deals."""
