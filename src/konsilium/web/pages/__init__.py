"""The workbench: server-rendered pages on the library and the database."""
