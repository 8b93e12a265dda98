"""Why an answer is left out, as the receipt says it. No reason names a person or a file."""

from howsure.data.cells import fold
from howsure.data.column import Column
from howsure.readers.names import words
from howsure.readers.sheet import Sheet

CANCELLED = "cancelled or skipped by the annotator"
REJECTED = "rejected"
FLAGGED = "marked as unfinished, failed or not to be used"
DRAFT = "a draft"
MACHINE = "by a machine, and kept apart from the people's"
UNSHOWN = "a prediction whose answer the export lacks"
REGION = "a span, a box or a drawing"
FREE_TEXT = "free text"
NO_ANSWER = "no answer"
MISSING = "read as missing"
SEVERAL = "several choices where one was expected"
NO_ITEM = "no item id"
NO_ANNOTATOR = "no annotator named"
NO_QUESTION = "no question named"
EXCLUDED = "by an annotator who was left out"
SAME_AGAIN = "repeated with the same label"
CHANGED = "repeated with a different label, so the last counts"
JOINED = "one of several choices, which count as one answer"
ANOTHER_QUESTION = "another question"
NOT_COMPARED = "a question on which no item has two judgments"
LISTED = "an entry in a list of items or annotators"

BY_STATUS = {"rejected": REJECTED, "draft": DRAFT}
BY_STATUS |= dict.fromkeys(("cancelled", "canceled", "discarded", "skipped"), CANCELLED)
_UNFIT = """returned incomplete unfinished timeout failed fail invalid exclude excluded deleted
    test preview spam"""
BY_STATUS |= dict.fromkeys((*_UNFIT.split(), "timed-out", "timed out"), FLAGGED)
WANTED = {"finished", "complete", "completed", "valid", "passed", "approved"}


def by_status(name: str, sheet: Sheet) -> Column:
    """Each row's reason, from a column of statuses or a flag such as `was_cancelled`."""
    flagged = next((BY_STATUS[word] for word in words(name) if word in BY_STATUS), "")
    reasons = BY_STATUS | dict.fromkeys(("true", "1", "yes"), flagged)
    if not flagged and not WANTED.isdisjoint(words(name)):
        reasons |= dict.fromkeys(("false", "0", "no"), FLAGGED)
    return sheet[name].map(lambda cell: reasons.get(fold(cell), ""))
