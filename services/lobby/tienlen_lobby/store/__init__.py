"""All SQL. Each function takes a `Connection`, and runs on both SQLite and PostgreSQL."""
