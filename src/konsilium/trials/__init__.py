"""Run a plan against a system under test, and monitor it in use."""
