"""Alea's C++, in process. Of its names, `Variant`, `State` and `Outcome` are public."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from typing import Any, SupportsIndex, final

import numpy as np
from numpy.typing import NDArray

_Action = SupportsIndex | str
_Function = Callable[..., tuple[NDArray[np.float32], NDArray[np.float32]]]

@final
class Outcome:
    """One way in which an action can go."""

    @property
    def step(self) -> str:
        """The action with this outcome, such as "e4d5:0"."""
    @property
    def description(self) -> str:
        """Such as "miss" or "2 damage". Empty where nothing is rolled or dealt."""
    @property
    def damage(self) -> int | None: ...
    @property
    def probability(self) -> float: ...
    @property
    def odds(self) -> Fraction:
        """The exact probability."""

@final
class Variant:
    """A game's rules, from `alea.load_game`."""

    @property
    def name(self) -> str: ...
    @property
    def toml(self) -> str:
        """A rule file that needs no other."""
    @property
    def plane_shape(self) -> tuple[int, int, int]:
        """Planes, rows and columns."""
    @property
    def board_planes(self) -> int:
        """How many planes lie on the board. The rest pack the features that have no cell."""
    @property
    def feature_count(self) -> int: ...
    @property
    def action_count(self) -> int: ...
    @property
    def action_grid(self) -> tuple[int, int]:
        """Origins and targets. Most actions are numbered `origin * targets + target`."""
    @property
    def _warnings(self) -> list[str]: ...
    def new_state(self, seed: int | None = None, index: int = 0) -> State:
        """The start of game `index` of the seed's series. The two also fix its dice."""
    def parse(self, text: str, seed: int | None = None) -> State:
        """The position that `State.text` gives, with no past."""
    def _restore(self, start: str, dice: int, /) -> State: ...

@final
class State:
    """A game under way. An action is its number, or its text, such as "e4d5"."""

    @property
    def game(self) -> Variant: ...
    @property
    def to_act(self) -> int:
        """0 for White and 1 for Black. Turns need not alternate."""
    @property
    def is_over(self) -> bool: ...
    @property
    def white_result(self) -> int | None:
        """1, 0 or -1, once the game is over."""
    @property
    def reason(self) -> str: ...
    @property
    def text(self) -> str: ...
    @property
    def start(self) -> str: ...
    @property
    def history(self) -> list[str]:
        """The steps since `start`."""
    @property
    def _dice(self) -> int: ...
    def copy(self) -> State:
        """It gets new dice, so it neither foretells this one's rolls nor changes them."""
    def legal_actions(self) -> list[int]: ...
    def action_text(self, action: _Action, /) -> str: ...
    def find_action(self, text: str, /) -> int: ...
    def outcomes(self, action: _Action, /) -> list[Outcome]: ...
    def apply(self, action: _Action, outcome: int | None = None) -> int:
        """Rolls, unless `outcome` or the text gives the outcome. Returns that one's index."""
    def child(self, action: _Action, outcome: int | None = None) -> State:
        """A copy, with the action applied."""
    def planes(self) -> NDArray[np.float32]:
        """The position as its player to act sees it."""
    def mask(self) -> NDArray[np.bool_]:
        """True for each legal action."""
    def features(self) -> NDArray[np.int32]:
        """The indices of the inputs that are on."""
    def _repr_svg_(self) -> str: ...

@final
class Agent:
    def __init__(
        self,
        game: Variant,
        spec: str,
        seed: int,
        evaluator: _Function | None,
        load_net: Callable[[bytes, str], _Function],
    ) -> None: ...
    @property
    def title(self) -> str: ...
    @property
    def is_batched(self) -> bool: ...
    def reseed(self, seed: int, /) -> None: ...
    def analyse(
        self, state: State, /
    ) -> tuple[int, float | None, int, int, dict[int, float], dict[int, float]]: ...

@final
class VectorEnv:
    def __init__(
        self,
        game: Variant,
        count: int,
        threads: int,
        sparse: bool,
        opponent: Agent | None,
        side: int | None,
    ) -> None: ...
    def reset(self, seed: int, /) -> tuple[NDArray[Any], ...]: ...
    def step(self, actions: NDArray[np.int64], /) -> tuple[NDArray[Any], ...]: ...
    def random_actions(self) -> NDArray[np.int64]: ...
    def state(self, place: int, /) -> State: ...

@final
class RecordWriter:
    def __init__(self, path: str, /) -> None: ...
    def add(self, game: Variant, message: bytes, /) -> None: ...
    def sync(self) -> None: ...

def default_threads() -> int: ...
def load_game(game: str, overrides: Sequence[str], /) -> Variant: ...
def load_rules(toml: str, /) -> Variant: ...
def play_games(
    white: Agent, black: Agent, games: int, seed: int, threads: int, out: str | None, /
) -> list[bytes]: ...
def play_match(
    first: Agent, second: Agent, games: int, seed: int, threads: int, out: str | None, /
) -> tuple[int, int, int, float, float, float]: ...
def serve(
    game: Variant,
    evaluator: _Function,
    address: str,
    ready: Callable[[str], object],
    is_closed: Callable[[], bool],
    token_file: str | None,
    tls_cert: str | None,
    tls_key: str | None,
    /,
) -> None: ...
def record_of(
    state: State, white_values: Sequence[float], policies: Sequence[Mapping[int, float]], /
) -> bytes: ...
def targets_of(game: Variant, message: bytes, value_lambda: float, /) -> tuple[NDArray[Any], ...]:
    """The planes' entries and their starts, the actions and theirs, the policy and the values."""
