"""Decision support on a patient's profile."""
