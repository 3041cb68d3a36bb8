"""The cards of trained models."""
