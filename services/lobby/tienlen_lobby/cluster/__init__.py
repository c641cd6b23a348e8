"""What replicas tell each other through the database: leases, presence and wake-ups."""
