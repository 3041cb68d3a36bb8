"""The one MetaData. Each group of tables stands on it in a module named `*_tables.py`."""

from sqlalchemy import BigInteger, Integer, MetaData

metadata = MetaData(
    naming_convention={
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "fk": "fk_%(table_name)s_%(column_0_N_name)s",
    }
)

# SQLite stores rows by their key only when it is declared INTEGER, which holds 64 bits there.
Number = BigInteger().with_variant(Integer(), "sqlite")
