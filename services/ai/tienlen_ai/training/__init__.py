"""Self-play training of the networks."""
