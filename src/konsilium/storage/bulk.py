"""Statements on many rows at once, at the driver's speed."""

from collections.abc import Collection, Mapping, Sequence
from importlib import import_module
from typing import Any

import orjson
from sqlalchemy import ARRAY, ColumnElement, Connection, Table, any_, bindparam, func, select


def insert_rows(connection: Connection, table: Table, rows: Sequence[Sequence[object]]) -> None:
    """Insert tuples that hold every column in order. Times go as text: 2024-03-05 10:00:00.000000."""
    if not rows:
        return
    if connection.dialect.name == "sqlite":
        marks = ", ".join("?" * len(table.columns))
        connection.exec_driver_sql(f"INSERT INTO {table.name} VALUES ({marks})", list(rows))
        return
    import psycopg
    from sqlalchemy.exc import DBAPIError

    driver: Any = connection.connection.driver_connection
    try:
        with driver.cursor() as cursor, cursor.copy(f"COPY {table.name} FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)
    except psycopg.Error as error:
        raise DBAPIError.instance(None, None, error, psycopg.Error) from None


def among(connection: Connection, column: ColumnElement[Any], values: Collection[str | int]) -> ColumnElement[bool]:
    """`column IN values` with one parameter, however many values there are."""
    if connection.dialect.name == "sqlite":
        return column.in_(select(func.json_each(orjson.dumps(list(values)).decode()).table_valued("value").c.value))
    return column == any_(bindparam(None, list(values), type_=ARRAY(column.type)))


def upsert(connection: Connection, table: Table, rows: Sequence[Mapping[str, object]]) -> None:
    """Insert rows, each in place of any with the same key."""
    dialect = import_module(f"sqlalchemy.dialects.{connection.dialect.name}")
    insert = dialect.insert(table)
    changes = {column.name: insert.excluded[column.name] for column in table.columns if not column.primary_key}
    connection.execute(insert.on_conflict_do_update(index_elements=table.primary_key, set_=changes), rows)
