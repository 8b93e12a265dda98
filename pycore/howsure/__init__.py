"""How sure can you be of your labels, your annotators, your agreement and your budget?"""

from howsure.errors import InputError
from howsure.readers import read
from howsure.version import __version__
from howsure.workflows.agreement import agreement
from howsure.workflows.analyze import analyze
from howsure.workflows.audit import audit
from howsure.workflows.next_batch import next_batch
from howsure.workflows.plan import plan
from howsure.workflows.select import select

__all__ = [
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
