"""How sure can you be of your labels, your annotators, your agreement and your budget?"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from howsure.errors import AmbiguousReading, InputError, InvalidOption
from howsure.version import __version__

_MODULES = {
    "agreement": "workflows.agreement",
    "analyze": "workflows.analyze",
    "annotator": "workflows.details",
    "audit": "workflows.audit",
    "compare": "workflows.compare",
    "generate": "workflows.generate",
    "item": "workflows.details",
    "judge": "workflows.judge",
    "kept": "exports.analysis",
    "methods": "exports.writeup",
    "next_batch": "workflows.next_batch",
    "plan": "workflows.plan",
    "pseudonymous": "exports.pseudonyms",
    "read": "workflows.read",
    "rounds": "workflows.rounds",
    "save": "exports.saved",
    "select": "workflows.select",
    "train": "workflows.train",
    "write": "exports.write",
}
__all__ = [
    "AmbiguousReading",
    "InputError",
    "InvalidOption",
    "__version__",
    "agreement",
    "analyze",
    "annotator",
    "audit",
    "compare",
    "generate",
    "item",
    "judge",
    "kept",
    "methods",
    "next_batch",
    "plan",
    "pseudonymous",
    "read",
    "rounds",
    "save",
    "select",
    "train",
    "write",
]

if TYPE_CHECKING:
    from howsure.exports.analysis import kept
    from howsure.exports.pseudonyms import pseudonymous
    from howsure.exports.saved import save
    from howsure.exports.write import write
    from howsure.exports.writeup import methods
    from howsure.workflows.agreement import agreement
    from howsure.workflows.analyze import analyze
    from howsure.workflows.audit import audit
    from howsure.workflows.compare import compare
    from howsure.workflows.details import annotator, item
    from howsure.workflows.generate import generate
    from howsure.workflows.judge import judge
    from howsure.workflows.next_batch import next_batch
    from howsure.workflows.plan import plan
    from howsure.workflows.read import read
    from howsure.workflows.rounds import rounds
    from howsure.workflows.select import select
    from howsure.workflows.train import train
else:

    def __getattr__(name: str) -> Any:
        """A function is imported on first use, since imports are slow in the browser."""
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"howsure.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
