"""The report of a panel study."""
