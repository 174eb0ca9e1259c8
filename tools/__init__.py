"""Training, benchmarks and checks. None of it is in the wheel."""
