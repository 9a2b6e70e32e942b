"""The client of `alea serve` and `alea learn`. Its answers are the messages of `alea.v1`."""

import contextlib
import io
import json
import os
import secrets
from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import grpc
import numpy as np
from google.protobuf.message import Message
from numpy.typing import NDArray

from alea._files import StrPath, read_file
from alea.errors import InputError
from alea.leaves import Leaves, entries_of
from alea.model import Model
from alea.v1 import analysis_service_pb2 as analysis
from alea.v1 import evaluation_service_pb2 as evaluation
from alea.v1 import model_service_pb2 as models
from alea.v1 import record_pb2
from alea.v1 import rules_service_pb2 as rules

_Response = TypeVar("_Response", bound=Message)

_MAX_MESSAGE_BYTES = 16 << 20
_MAX_DOWNLOAD_BYTES = 256 << 20
_MAX_SECRET_BYTES = 4 << 20
_LEAVES_A_MESSAGE = 1024
_PROXY_VARIABLES = ("grpc_proxy", "https_proxy", "HTTPS_PROXY", "http_proxy", "HTTP_PROXY")
# An odd number far from any seed that people type, so that no two games of a series share dice.
_INDEX_STRIDE = 0xD1342543DE82EF95


class ServiceError(Exception):
    """A call failed. `code` is the name of its gRPC status, such as "INVALID_ARGUMENT"."""

    def __init__(self, code: str, details: str) -> None:
        super().__init__(code, details)
        self.code = code
        self.details = details

    def __str__(self) -> str:
        return f"{self.code}: {self.details}"


class Client:
    """A connection to a server, which threads may share. Calls raise `ServiceError`.

    What is not given comes from the variables that the `alea` program reads, such as ALEA_TOKEN.
    `tls_ca` is a PEM file, or "system". `timeout` bounds each call but `watch_models`, in seconds,
    unless it is None. The connection is direct, unless `proxy` gives an "http://HOST:PORT".
    """

    def __init__(
        self,
        address: str = "127.0.0.1:50051",
        *,
        token: str | None = None,
        tls_ca: StrPath | None = None,
        tls_name: str | None = None,
        timeout: float | None = 300,
        proxy: str | None = None,
    ) -> None:
        token = (_token_from_environment() if token is None else token).strip()
        if not (token.isascii() and token.isprintable()):
            raise InputError("a token must be one line of printable ASCII")
        self._metadata = [("authorization", f"Bearer {token}")] if token else []
        self._timeout = timeout
        self._unused_proxy = None if proxy else next(filter(os.getenv, _PROXY_VARIABLES), None)

        target = "dns:///" + address.removeprefix("grpc://")
        options: list[tuple[str, int | str]] = [
            ("grpc.max_receive_message_length", _MAX_MESSAGE_BYTES),
            # gRPC has no limit on what a compressed answer unpacks to.
            ("grpc.compression_enabled_algorithms_bitset", 1),
            ("grpc.per_message_decompression", 0),
            ("grpc.max_reconnect_backoff_ms", 2000),
            # A call to a server that has vanished ends within 15 s, whatever its deadline.
            ("grpc.keepalive_time_ms", 5000),
            ("grpc.keepalive_timeout_ms", 10_000),
            ("grpc.http2.ping_timeout_ms", 10_000),
            ("grpc.http2.max_pings_without_data", 0),
            # A cluster's web proxy is not the way to its own nodes, and should not see their token.
            ("grpc.http_proxy", proxy) if proxy else ("grpc.enable_http_proxy", 0),
        ]
        if proxy and not proxy.startswith("http://"):
            raise InputError("proxy must be like 'http://HOST:PORT'")
        if tls_name := tls_name or os.environ.get("ALEA_TLS_NAME"):
            options.append(("grpc.ssl_target_name_override", tls_name))
        if tls_ca := tls_ca or os.environ.get("ALEA_TLS_CA"):
            roots = None if tls_ca == "system" else _read_certificates(tls_ca)
            credentials = grpc.ssl_channel_credentials(roots)
            self._channel = grpc.secure_channel(target, credentials, options)
        elif tls_name:
            raise InputError("tls_name needs tls_ca, which is a file or 'system'")
        else:
            self._channel = grpc.insecure_channel(target, options)

    def close(self) -> None:
        self._channel.close()

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def list_games(self) -> list[rules.GameInfo]:
        request = rules.ListGamesRequest()
        return list(self._call("RulesService/ListGames", request, rules.ListGamesResponse).games)

    def new_game(
        self,
        name: str = "",
        *,
        toml: str = "",
        overrides: Sequence[str] = (),
        position: str = "",
        seed: int | None = None,
        index: int = 0,
    ) -> "Game":
        """Starts the game with this name or these rules; by default, the served model's.

        `overrides` are as for `--set`. `seed` and `index` fix the dice, and the start unless
        `position` gives it.
        """
        spec = rules.GameSpec(name=name, toml=toml, overrides=overrides)
        request = rules.NewGameRequest(game=spec, seed=seed, index=index)
        new = self._call("RulesService/NewGame", request, rules.NewGameResponse)
        game = Game(self, spec, new, index)
        if position:
            game.start = position
            game.state = game._list_actions().state
        return game

    def evaluate(
        self, leaves: Leaves, model_id: str = ""
    ) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """Each position's value for its player to act, and each legal action's logit.

        Without `model_id`, the server's model for each position's game answers, or it refuses.
        """
        if model_id or leaves.games is None:
            return self._evaluate(leaves, model_id)
        values = np.empty(len(leaves), np.float32)
        logits = np.empty(len(leaves.slots), np.float32)
        for game in dict.fromkeys(leaves.games):
            rows = np.array([own == game for own in leaves.games])
            # Asked anew, since the model of `leaves.model_id` may have been replaced or withdrawn.
            request = rules.ListActionsRequest(game=rules.GameSpec.FromString(game), encode=True)
            fit = self._call("RulesService/ListActions", request, rules.ListActionsResponse)
            answer = self._evaluate(replace(leaves[rows], model_id=fit.leaves.model_id))
            values[rows], logits[entries_of(leaves.action_starts, rows)[0]] = answer
        return values, logits

    def list_models(self) -> list[models.ModelInfo]:
        """The default comes first."""
        request = models.ListModelsRequest()
        return list(
            self._call("ModelService/ListModels", request, models.ListModelsResponse).models
        )

    def fetch_model(self, model_id: str = "") -> Model:
        request = models.FetchModelRequest(model_id=model_id)
        parts = self._stream(
            "ModelService/FetchModel", request, models.FetchModelResponse, self._timeout
        )
        data = io.BytesIO()
        with contextlib.closing(parts):
            for part in parts:
                data.write(part.chunk)
                if data.tell() > _MAX_DOWNLOAD_BYTES:
                    limit = f"{_MAX_DOWNLOAD_BYTES >> 20} MiB"
                    raise InputError(f"the server's model is above the limit of {limit}")
        return Model.from_bytes(data.getvalue(), "the server's model")

    def watch_models(self) -> Iterator[models.ModelInfo]:
        """The default model, and then each that replaces it."""
        request = models.WatchModelsRequest()
        for news in self._stream("ModelService/WatchModels", request, models.WatchModelsResponse):
            yield news.model

    def _evaluate(
        self, leaves: Leaves, model_id: str = ""
    ) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        values, logits = [np.zeros(0, np.float32)], [np.zeros(0, np.float32)]
        if len(leaves) > _LEAVES_A_MESSAGE and not model_id and not leaves.model_id:
            # One model must answer every part, although a learner publishes new ones.
            model_id = self.list_models()[0].id
        for start in range(0, len(leaves), _LEAVES_A_MESSAGE):
            part = leaves[start : start + _LEAVES_A_MESSAGE].to_message()
            request = evaluation.EvaluateRequest(model_id=model_id, leaves=part)
            answer = self._call("EvaluationService/Evaluate", request, evaluation.EvaluateResponse)
            values.append(np.array(answer.mover_values, np.float32))
            logits.append(np.array(answer.logits, np.float32))
        return np.concatenate(values), np.concatenate(logits)

    def _failure(self, error: grpc.RpcError) -> ServiceError:
        details = error.details()
        if error.code() == grpc.StatusCode.UNAVAILABLE and self._unused_proxy:
            details += f" ({self._unused_proxy} is not used; to go through a proxy, pass proxy=)"
        return ServiceError(error.code().name, details)

    def _call(self, method: str, request: Message, response: type[_Response]) -> _Response:
        call = self._channel.unary_unary(f"/alea.v1.{method}")
        try:
            answer = call(request.SerializeToString(), self._timeout, self._metadata)
        except grpc.RpcError as error:
            raise self._failure(error) from None
        return response.FromString(answer)

    def _stream(
        self, method: str, request: Message, response: type[_Response], timeout: float | None = None
    ) -> Generator[_Response, None, None]:
        call = self._channel.unary_stream(f"/alea.v1.{method}")
        answers = call(request.SerializeToString(), timeout, self._metadata)
        try:
            yield from map(response.FromString, answers)
        except grpc.RpcError as error:
            raise self._failure(error) from None
        finally:
            answers.cancel()


class Game:
    """A game under way, from `Client.new_game`. The server keeps nothing, so this has its past."""

    def __init__(
        self, client: Client, spec: rules.GameSpec, new: rules.NewGameResponse, index: int
    ) -> None:
        self._client = client
        self._spec = spec
        self._dice_seed = (new.seed + index * _INDEX_STRIDE) % 2**64
        self.seed = new.seed
        self.rules = new.rules
        self.start = new.state.position
        self.history: list[str] = []
        self._session = secrets.token_hex(16)
        self.state = new.state

    @property
    def is_over(self) -> bool:
        return self.state.result != record_pb2.RESULT_UNSPECIFIED

    def actions(self) -> list[rules.LegalAction]:
        """The legal actions, with the odds of their outcomes."""
        return list(self._list_actions().actions)

    def encode(self) -> Leaves:
        """The position as a net reads it. Logits come in the order of `actions`."""
        return Leaves.from_message(self._list_actions(encode=True).leaves).of_game(self._spec)

    def play(self, action: str, seed: int | None = None) -> rules.ActionOutcome:
        """Plays "e4d5:0" as given. For "e4d5" the server rolls, by `seed` or by the game's."""
        seed = self._dice_seed if seed is None else seed
        request = rules.ApplyActionRequest(**self._place(), action=action, seed=seed)
        answer = self._client._call("RulesService/ApplyAction", request, rules.ApplyActionResponse)
        self.history.append(answer.outcome.step)
        self.state = answer.state
        return answer.outcome

    def analyse(
        self,
        agent: str = "",
        *,
        lines: int = 1,
        model_id: str = "",
        seed: int = 1,
        attacks: bool = False,
        remember: bool = False,
    ) -> analysis.Analysis:
        """Searches with an agent such as "mcts:sims=800" or "minimax:depth=4".

        `attacks` also values each outcome of each attack. With `remember` the agent keeps its table
        or tree for this game's next such call, and so plays better.
        """
        request = analysis.AnalyseRequest(
            **self._place(),
            agent=agent,
            lines=lines,
            model_id=model_id,
            seed=seed,
            attacks=attacks,
            session=self._session if remember else "",
        )
        method = "AnalysisService/Analyse"
        return self._client._call(method, request, analysis.AnalyseResponse).analysis

    def stream_analysis(
        self, agent: str = "", *, lines: int = 1, model_id: str = "", seed: int = 1
    ) -> Iterator[analysis.Analysis]:
        """As `analyse`, with reports on the way. Dropping the iterator cancels the search."""
        request = analysis.StreamAnalysisRequest(
            **self._place(), agent=agent, lines=lines, model_id=model_id, seed=seed
        )
        reports = self._client._stream(
            "AnalysisService/StreamAnalysis",
            request,
            analysis.StreamAnalysisResponse,
            self._client._timeout,
        )
        return (report.analysis for report in reports)

    def review(self, agent: str = "", *, model_id: str = "") -> list[analysis.PlyReview]:
        """The mistake and the luck of each step so far."""
        plies: list[analysis.PlyReview] = []
        while len(plies) < len(self.history):
            request = analysis.ReviewRequest(
                **self._place(), agent=agent, model_id=model_id, first_ply=len(plies)
            )
            part = self._client._call("AnalysisService/Review", request, analysis.ReviewResponse)
            if not part.plies:
                raise ServiceError("DEADLINE_EXCEEDED", "one step takes longer than a call may")
            plies += part.plies
        return plies

    def _place(self) -> dict[str, Any]:
        return {"game": self._spec, "position": self.start, "history": self.history}

    def _list_actions(self, encode: bool = False) -> rules.ListActionsResponse:
        request = rules.ListActionsRequest(**self._place(), encode=encode)
        return self._client._call("RulesService/ListActions", request, rules.ListActionsResponse)


def _token_from_environment() -> str:
    for name in ("ALEA_TOKEN", "ALEA_QUERY_TOKEN"):
        if file := os.environ.get(f"{name}_FILE"):
            data = read_file(file, _MAX_SECRET_BYTES)
            return data.decode(json.detect_encoding(data), errors="replace")
        if token := os.environ.get(name):
            return token
    return ""


def _read_certificates(path: StrPath) -> bytes:
    pem = read_file(path, _MAX_SECRET_BYTES)
    if b"-----BEGIN CERTIFICATE-----" not in pem:
        raise InputError(f"'{path}' holds no PEM certificate")
    return pem
