"""Who may use the server: passwords and sessions for the page, bearer tokens for the API."""

import secrets
import time
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from pydantic import SecretStr

from models.errors import PostcheckError

SHORTEST_PASSWORD = 8
SHORTEST_TOKEN = 16
SESSION_SECONDS = 14 * 24 * 3600
GUESSES = 10  # From one address, in each period.
GUESS_PERIOD_SECONDS = 300


class TooManyGuesses(PostcheckError):
    """One address has sent too many wrong passwords."""


@dataclass(frozen=True)
class Session:
    owner: str
    expires: float


class Accounts:
    """Sessions live in memory, so a restart, as after a change of password, ends them all."""

    def __init__(self, users: SecretStr | None, tokens: SecretStr | None) -> None:
        self._passwords = _pairs(users, "POSTCHECK_USERS", "password", SHORTEST_PASSWORD)
        self._tokens = _pairs(tokens, "POSTCHECK_TOKENS", "token", SHORTEST_TOKEN)
        if len(set(self._tokens.values())) < len(self._tokens):
            raise PostcheckError("Each name in POSTCHECK_TOKENS needs a token of its own.")
        self._sessions: dict[str, Session] = {}
        self._wrong_guesses: Counter[str] = Counter()
        self._period_ends = 0.0

    @property
    def required(self) -> bool:
        return bool(self._passwords or self._tokens)

    def sign_in(self, name: str, password: str, address: str) -> str | None:
        """A new session's key, or None if the name or the password is wrong."""
        now = time.time()
        if now > self._period_ends:
            self._wrong_guesses.clear()
            self._period_ends = now + GUESS_PERIOD_SECONDS
        if self._wrong_guesses[address] >= GUESSES:
            raise TooManyGuesses("Too many wrong passwords. Try again in five minutes.")
        if name not in _holders(self._passwords, password):
            self._wrong_guesses[address] += 1
            return None
        key = secrets.token_urlsafe(32)
        self._sessions[key] = Session(name, now + SESSION_SECONDS)
        return key

    def sign_out(self, key: str) -> None:
        self._sessions.pop(key, None)

    def session_owner(self, key: str) -> str | None:
        session = self._sessions.get(key)
        return session.owner if session and time.time() < session.expires else None

    def token_owner(self, token: str) -> str | None:
        return next(iter(_holders(self._tokens, token)), None)


def _holders(known: Mapping[str, str], offered: str) -> list[str]:
    """Compares with every secret, so that the time taken tells nothing of names or secrets."""
    return [
        name
        for name, secret in known.items()
        if secrets.compare_digest(secret.encode(), offered.encode())
    ]


def _pairs(setting: SecretStr | None, variable: str, noun: str, shortest: int) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for entry in setting.get_secret_value().split(",") if setting else ():
        name, _, secret = (piece.strip() for piece in entry.partition(":"))
        if not name or name in pairs or len(secret) < shortest:
            raise PostcheckError(
                f"{variable} must read name:{noun},name:{noun}, with each name once, "
                f"and each {noun} at least {shortest} characters long and free of commas."
            )
        pairs[name] = secret
    return pairs
