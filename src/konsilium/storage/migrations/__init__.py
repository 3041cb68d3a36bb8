"""Alembic revisions. They form one line, and each file's name begins with its revision."""
