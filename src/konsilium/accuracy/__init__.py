"""Diagnostic accuracy and the verdict, after section 7 of GOST R 72313-2025."""
