"""Your own net behind Alea's gRPC API."""

import atexit
import os
import threading
from concurrent.futures import FIRST_COMPLETED, Future, wait

from alea import _native
from alea._evaluators import Evaluator, on_planes
from alea._files import StrPath
from alea.games import GameLike, as_variant


class Server:
    """Serves `evaluator` as the model of `game`, from a thread of its own, until it is closed.

    Port 0 picks a free one, which `address` then tells. An address beyond loopback needs a token.
    What is not given comes from the variables that `alea serve` reads. If the evaluator fails, the
    server ends, and `wait` and `close` raise its exception.
    """

    def __init__(
        self,
        evaluator: Evaluator,
        game: GameLike,
        address: str = "127.0.0.1:50051",
        *,
        token_file: StrPath | None = None,
        tls_cert: StrPath | None = None,
        tls_key: StrPath | None = None,
    ) -> None:
        variant, function = as_variant(game), on_planes(evaluator, is_threaded=True)
        token, chain, key = (
            None if path is None else os.fspath(path) for path in (token_file, tls_cert, tls_key)
        )
        listening: Future[str] = Future()
        self._ended: Future[str] = Future()
        self._closed = threading.Event()

        def serve() -> None:
            ready, is_closed = listening.set_result, self._closed.is_set
            try:
                _native.serve(variant, function, address, ready, is_closed, token, chain, key)
                self._ended.set_result("")
            except BaseException as error:
                self._ended.set_exception(error)

        self._thread = threading.Thread(target=serve, name="alea.Server", daemon=True)
        self._thread.start()
        atexit.register(self.close)
        wait([listening, self._ended], return_when=FIRST_COMPLETED)
        if not listening.done():
            self.close()
        self.address = listening.result()

    def wait(self) -> None:
        """Serves until Ctrl-C, or until another thread closes it."""
        try:
            wait([self._ended])
        finally:
            self.close()

    def close(self) -> None:
        atexit.unregister(self.close)
        self._closed.set()
        self._thread.join()
        self._ended.result()

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
