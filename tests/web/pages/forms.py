"""Filling in the workbench's forms over plain HTTP."""

from pathlib import Path

import konsilium

EXAMPLES = Path(konsilium.__file__).with_name("examples")


def upload(client, kind, *paths):
    """The address of the form for these files."""
    files = [("files", (path.name, path.read_bytes())) for path in paths]
    return client.post("/evaluate", data={"kind": kind}, files=files).headers["Location"]


def finish(server, reply):
    """Wait for the run that a reply leads to, and return its address."""
    assert reply.status_code == 303, reply.text
    address = reply.headers["Location"]
    server.app.state.services.runner.wait(address.rpartition("/")[2])
    return address


def evaluate(server, client, kind, paths, **fields):
    return finish(server, client.post(upload(client, kind, *paths), data=fields))
