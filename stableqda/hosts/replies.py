"""The reply to one of the browser's messages, in the same form from every host."""

import json
import logging
from collections.abc import Mapping
from typing import Any

from stableqda.errors import InputError
from stableqda.lessons import calls
from stableqda.live.state import LiveState


def reply(message: Mapping[str, Any], state: LiveState | None) -> str:
    """JSON with the message's `id`, and the `answer` to its request or why that was `refused`."""
    try:
        return _encoded(id=message["id"], answer=_answer(message["request"], state))
    except InputError as error:
        return _encoded(id=message["id"], refused=str(error))
    except Exception:
        logging.getLogger(__name__).exception("The live view could not answer a request.")
        return _encoded(id=message["id"], refused="That could not be computed.")


def _answer(request: Mapping[str, Any], state: LiveState | None) -> Any:
    if "call" in request:
        return calls.answer(request)
    return state.answer(request) if state else {"expired": True}


def _encoded(**parts: Any) -> str:
    return json.dumps(parts, separators=(",", ":"), allow_nan=False)
