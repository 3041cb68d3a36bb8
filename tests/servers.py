"""The `server` fixture: the application under a real uvicorn, on a free loopback port."""

import socket
import threading
import time
from contextlib import ExitStack, contextmanager

import pytest


class RunningServer:
    def __init__(self, url, db, database, app, stack):
        self.url, self.db, self.database, self.app, self._stack = url, db, database, app, stack

    def token(self, role, name=None):
        from konsilium.web.tokens import issue_token

        return issue_token(self.database, name or str(role), role)[1]

    def client(self, role=None, name=None):
        import httpx

        headers = {"Authorization": f"Bearer {self.token(role, name)}"} if role else {}
        client = httpx.Client(base_url=self.url, headers=headers, timeout=120, trust_env=False)
        return self._stack.enter_context(client)


@contextmanager
def running(db, port=0, **options):
    """Serve a database; `options` go to `create_app`."""
    import uvicorn

    from konsilium.storage.database import using
    from konsilium.web.app import create_app

    with using(db, create=True) as database, socket.create_server(("127.0.0.1", port)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        app = create_app(database, **options)
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, access_log=False, timeout_graceful_shutdown=5))
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=([listener],), daemon=True)
        thread.start()
        try:
            while not server.started:
                assert thread.is_alive(), "the server did not start"
                time.sleep(0.01)
            with ExitStack() as stack:
                yield RunningServer(url, str(db), database, app, stack)
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture
def server(tmp_path):
    with running(tmp_path / "konsilium.db") as started:
        yield started
