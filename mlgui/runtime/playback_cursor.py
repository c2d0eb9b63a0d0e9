"""A cursor on a run's history, which is paused, playing, or following the newest step."""

from enum import Enum, auto

MAX_START_DELAY_SECONDS = 0.5  # from `play` to the next step, however low the rate
ACCELERATION = 0.35  # steps per second, per step played
MAX_LOOKAHEAD_SECONDS = 0.25  # of playback, past the last computed step


class _Mode(Enum):
    PAUSED = auto()
    PLAYING = auto()
    FOLLOWING = auto()


class PlaybackCursor:
    """Only its own methods change it.

    `rate` is in steps per second. If it is None, the rate starts at `initial_rate` and grows with the
    position: fits change most in their first steps, and a run of any length then plays in a short time.
    """

    def __init__(self, rate: float | None, initial_rate: float) -> None:
        self._rate = rate
        self._initial_rate = initial_rate
        self._speed = 1.0
        self._first = 0
        self._last = 0
        self._is_complete = False
        self._position = 0.0  # in steps; it may lie past `last`
        self._mode = _Mode.FOLLOWING

    @property
    def first(self) -> int:
        return self._first

    @property
    def last(self) -> int:
        return self._last

    @property
    def step(self) -> int:
        """The step to show, from `first` to `last`."""
        return self._last if self.is_following else self._clamp_step(int(self._position))

    @property
    def speed(self) -> float:
        """The user's multiplier of the rate."""
        return self._speed

    @property
    def is_playing(self) -> bool:
        return self._mode is _Mode.PLAYING

    @property
    def is_following(self) -> bool:
        return self._mode is _Mode.FOLLOWING

    def set_speed(self, speed: float) -> None:
        self._speed = speed

    def set_range(self, first: int, last: int, is_complete: bool) -> None:
        """Set the steps that exist. `is_complete` means that no more will be computed."""
        self._first = first
        self._last = last
        self._is_complete = is_complete

    def play(self) -> None:
        """Play from the current step, or from `first` if the run has been played to its end."""
        head_start = max(0, 1 - MAX_START_DELAY_SECONDS * (self._rate or self._initial_rate))
        self.play_from((self._first if self._is_at_end() else self.step) + head_start)

    def play_from(self, position: float) -> None:
        self._position = position
        self._mode = _Mode.PLAYING

    def seek(self, step: int) -> None:
        """Pause at `step`, clamped to the range."""
        self.pause_at(self._clamp_step(step))

    def pause_at(self, step: int) -> None:
        """Pause at `step`, which need not have been computed yet."""
        self._position = step
        self._mode = _Mode.PAUSED

    def follow(self) -> None:
        """Stay on `last` as it grows."""
        self._mode = _Mode.FOLLOWING

    def advance_time(self, seconds: float) -> None:
        if not self.is_playing:
            return
        steps_per_second = self._speed * self._get_rate()
        lookahead = max(1, steps_per_second * MAX_LOOKAHEAD_SECONDS)
        self._position = min(self._position + seconds * steps_per_second, self._last + lookahead)
        if self._is_complete and self._position >= self._last:
            self.follow()

    def _get_rate(self) -> float:
        return self._rate or self._initial_rate + ACCELERATION * self._position

    def _is_at_end(self) -> bool:
        return self.step == self._last and (self._is_complete or self.is_following)

    def _clamp_step(self, step: int) -> int:
        return min(max(step, self._first), self._last)
