"""Remember a method's results on its object, for as long as that object lives."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

Method = TypeVar("Method", bound=Callable[..., Any])


def memo(method: Method) -> Method:
    """For hashable positional arguments.

    `functools.cache` would keep users' data alive, and `cached_property` holds one lock for all
    objects on Python 3.11, so one visitor's large table would stall the others.
    """

    @wraps(method)
    def remembered(self: Any, *arguments: Any) -> Any:
        results = self.__dict__.setdefault("_memo", {})
        key = (method.__name__, *arguments)
        if key not in results:
            results[key] = method(self, *arguments)
        return results[key]

    return cast(Method, remembered)
