"""Intake, raw records, their features and the patient's profile."""
