"""The top of a table with each column's role, and the options that give columns other roles."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from howsure.data.results import Result
from howsure.readers.options import COLUMNS, ONE_COLUMN, ReadOptions
from howsure.readers.plan import FILE, RECORD, ROW_PER_JUDGMENT, TablePlan, grouped
from howsure.readers.reshape import Part
from howsure.readers.sheet import Sheet

_ROWS, _COLUMNS, _CHARACTERS = 5, 100, 200
_MAIN_ROLES = ("item", "annotator", "question", "label")


@dataclass(frozen=True)
class Preview(Result):
    """Under the column names that the options accept. Tables with the same columns share one."""

    name: str
    tables: int
    total_rows: int
    layout: str | None  # None where a tool fixes it
    columns: tuple[str, ...]
    roles: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    plan: TablePlan | None = field(repr=False)
    left_out: tuple[str, ...] = ()  # the columns of annotators who do not count

    def without(self, annotators: Collection[str]) -> "Preview":
        labels = self.plan.labels if self.plan and self.plan.layout == "wide" else ()
        return replace(self, left_out=tuple(name for name in labels if name in annotators))

    def options(self, roles: Mapping[str, str]) -> ReadOptions:
        """What reads the table with these columns in other roles."""
        old = self.plan or TablePlan()
        now = old.roles() | dict(zip(self.columns, self.roles, strict=True)) | dict(roles)

        def having(*wanted: str) -> tuple[str, ...]:
            return tuple(name for name in now if now[name] in wanted)

        changes: dict[str, Any] = {n: "".join(having(n.split("_")[0])[:1]) for n in ONE_COLUMN}
        changes |= {f"{role}_column": having(role) for role in ("item", "text", "attribute")}
        is_by_file = old.who == FILE and FILE not in self.columns and self.tables > 1
        who, labels = changes["annotator_column"] or FILE * is_by_file, having("label")
        layout = _layout(old, who, len(labels))
        groups = tuple((q, tuple(n for n in own if n in labels)) for q, own in old.label_group)
        keeps_groups = layout == old.layout and set(labels) <= set(old.labels)
        changes["annotator_column"] = "" if who == FILE else who
        plan = replace(
            old,
            **changes,
            layout=layout,
            label_group=tuple(g for g in groups if g[1])
            if keeps_groups
            else grouped(layout, labels),
            gold_column=(("", having("gold")),),
            field_column=having("field", "text"),
        )
        named = (
            name for name in (*COLUMNS, *ONE_COLUMN) if name not in ("label_column", "tick_column")
        )
        return plan.options("layout", "label_group", *named)


def _layout(old: TablePlan, who: str, n_labels: int) -> str:
    if old.layout == "transposed":
        return old.layout
    if who:
        return "per-annotator" if who == FILE else "long"
    is_matrix = n_labels > 1 and not (old.label_group and old.is_anonymous)
    if old.layout in ROW_PER_JUDGMENT:
        return "wide" if is_matrix else "long" if old.annotator_column else old.layout
    return old.layout


def preview_of(sheet: Sheet, plan: TablePlan | None, name: str, tables: int) -> Preview:
    roles = plan.roles() | {plan.who: "annotator"} if plan else {}
    is_crowded = len(sheet.raw) > 12
    hidden = {FILE} if tables == 1 else set()
    hidden |= {n for n in sheet if n == RECORD or (is_crowded and sheet.hints.get(n) == "unused")}
    shown = [n for n in sheet if n not in hidden or (n in roles and n != FILE)]
    idle = [name for name in shown if name not in roles][max(0, _COLUMNS - len(roles)) :]
    first = _MAIN_ROLES if sheet.format else ()  # a tool's order of columns means nothing
    shown = [name for name in shown if name not in idle]
    shown.sort(key=lambda name: (name != FILE, roles.get(name) not in first))
    del shown[_COLUMNS:]
    rows = range(min(len(sheet), _ROWS))
    return Preview(
        name=name,
        tables=tables,
        total_rows=len(sheet),
        layout=plan.layout if plan and not sheet.format else None,
        columns=tuple(shown),
        roles=tuple(roles.get(name, "") for name in shown),
        rows=tuple(tuple(sheet.raw[name][row][:_CHARACTERS] for name in shown) for row in rows),
        plan=plan,
    )


def previews_of(parts: Iterable[Part], names: Sequence[str]) -> list[Preview]:
    """Where there was no guessing: one for the tables that have the same plan but for a name."""
    alike = defaultdict[TablePlan, list[tuple[Part, str]]](list)
    for part, name in zip(parts, names, strict=True):
        if part.plan.labels:
            alike[replace(part.plan, called="", match_by="", item_set="")].append((part, name))
    return [preview_of(own[0][0].sheet, plan, own[0][1], len(own)) for plan, own in alike.items()]
