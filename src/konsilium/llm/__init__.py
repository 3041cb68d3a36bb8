"""The one chat client."""
