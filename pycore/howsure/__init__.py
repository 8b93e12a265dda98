"""How sure can you be of your labels, your annotators, your agreement and your budget?"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from howsure.errors import AmbiguousReading, InputError
from howsure.version import __version__

__all__ = [
    "AmbiguousReading",
    "InputError",
    "__version__",
    "agreement",
    "analyze",
    "audit",
    "next_batch",
    "plan",
    "read",
    "select",
]

if TYPE_CHECKING:
    from howsure.readers import read
    from howsure.workflows.agreement import agreement
    from howsure.workflows.analyze import analyze
    from howsure.workflows.audit import audit
    from howsure.workflows.next_batch import next_batch
    from howsure.workflows.plan import plan
    from howsure.workflows.select import select
else:

    def __getattr__(name: str) -> Any:
        """A function is imported on first use, since imports are slow in the browser."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        module = "readers" if name == "read" else f"workflows.{name}"
        return getattr(import_module(f"howsure.{module}"), name)

    def __dir__() -> list[str]:
        return __all__
