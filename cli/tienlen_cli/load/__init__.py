"""Real clients that play real hands against a server, for `tienlen loadtest` and the benchmarks."""
