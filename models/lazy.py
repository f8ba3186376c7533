"""A property that is computed on first use, once, however many threads ask for it."""

import threading
from collections.abc import Callable
from typing import Any, Generic, TypeVar

Value = TypeVar("Value")


class lazy(Generic[Value]):
    """Like `functools.cached_property`, which since Python 3.12 may load a model twice."""

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self._compute = compute
        self._name = compute.__name__

    def __get__(self, instance: Any, owner: type | None = None) -> Value:
        if instance is None:
            return self  # type: ignore[return-value]
        stored = vars(instance)
        with stored.setdefault(f"_{self._name}_lock", threading.RLock()):
            if self._name not in stored:
                stored[self._name] = self._compute(instance)
        value: Value = stored[self._name]
        return value
