"""Tables: their state, their event log, and all that people, computers and clocks do there."""
