"""Drugs: their names, how they are given, and what came of them."""
