"""Intake, the profile, quality and verification, as people read them."""
