"""The routes under /api/, and the CDS Hooks service."""
