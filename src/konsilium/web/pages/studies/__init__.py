"""The pages of a panel study: for its analyst, its doctors and its volunteers."""
