"""The lobby: signs players in, pairs them and runs their tables, on any number of replicas."""
