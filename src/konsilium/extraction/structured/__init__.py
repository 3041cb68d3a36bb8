"""Features from structured fields and codes."""
