"""Candidates for the next round, written by a language model."""

import json
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

from howsure.checks import check_count, check_seed, check_switch, check_text
from howsure.data import limits
from howsure.data.cells import quoted
from howsure.data.results import OneTable, Table
from howsure.errors import InputError
from howsure.generation.prompts import (
    Example,
    Request,
    batch_line,
    pool_in,
    requests_for,
    targets_in,
)
from howsure.generation.recipe import Recipe, recipe_of
from howsure.generation.replies import Reply, candidates_of, replies_in
from howsure.readers import File, Source, read_table
from howsure.readers.containers.sources import each_of, paths_of
from howsure.wording import count, listed, sentences

MOST_REQUESTS = 50_000  # as in one OpenAI batch

_AMISS = {
    "empty": "empty",
    "cut_off": "cut off",
    "refused": "refused",
    "malformed": "not in the template's shape",
    "duplicate": "repeated",
    "failed": "failed",
    "missing": "without a reply",
}


@dataclass(frozen=True)
class Generation(OneTable):
    summary: str
    requests: int
    counts: dict[str, int]  # of the replies, by what became of them
    round: int
    notes: tuple[str, ...]
    example_prompt: str
    candidates: Table = field(repr=False)
    batch_file: bytes | None = field(default=None, repr=False)


def generate(
    recipe: str | PathLike[str] | File,
    targets: Source,
    *,
    demonstrations: Source | None = None,
    n: int = 8,
    endpoint: str | None = None,
    write_requests: bool = False,
    responses: Source | None = None,
    llm: str | None = None,
    round: int = 1,
    concurrency: int = 4,
    journal: str | PathLike[str] = "replies.jsonl",
    seed: int | None = None,
) -> Generation:
    """Build prompts from a recipe, and turn a language model's replies into candidates.

    Args:
        recipe: "questions", "responses" or a TOML file.
        targets: A table with a column for each field that the template takes as given.
        demonstrations: A table of examples with their labels, or several. A shipped recipe has a
            synthetic pool of its own.
        n: How many replies to ask for, for each target and class.
        endpoint: The address of an OpenAI-compatible server. The key is OPENAI_API_KEY.
        write_requests: In place of `endpoint`: make an OpenAI batch file, which `write` saves.
        responses: In place of `endpoint`: that batch's results, in one file or several. All else
            must be as it was for the requests.
        llm: The model's name. A server that has only one needs none.
        round: Which round this is.
        concurrency: The most requests under way at once.
        journal: Where an endpoint's replies are kept, so that another run can go on from them.
        seed: Of the demonstrations drawn: 0.
    """
    check_count("n", n, 1, 1_000)
    check_count("round", round, 0, 1_000_000)
    check_count("concurrency", concurrency, 1, 256)
    check_switch("write_requests", write_requests)
    check_text("endpoint", endpoint)
    check_text("llm", llm)
    check_seed(seed)
    if (endpoint is not None) + write_requests + (responses is not None) != 1:
        raise InputError(
            "Give one of --endpoint, --write-requests and --responses. There is no default server."
        )
    own = recipe_of(recipe)
    wanted, (pool, notes) = targets_in(read_table(targets), own), _pool(own, demonstrations)
    total = n * sum(1 if target.of_class else len(own.classes) for target in wanted)
    limits.check(total, MOST_REQUESTS, "requests", "This round", "Lower --n, or split the targets.")
    requests = list(requests_for(own, wanted, pool, int(n), int(round), int(seed or 0)))
    llm = llm or own.request.get("model")
    prompt = "\n\n".join(
        f"[{turn['role']}]\n{turn['content']}" for turn in requests[0].body["messages"]
    )
    paths = inputs_of(recipe, targets, demonstrations, responses)
    if write_requests:
        if not llm:
            raise InputError("A batch file names its model. Fill in --llm.")
        lines = "".join(f"{json.dumps(batch_line(request, llm))}\n" for request in requests)
        said = f"Made {count(total, 'request')} for {count(len(wanted), 'target')}."
        return Generation(
            said, total, {}, round, tuple(notes), prompt, Table(), lines.encode(), paths=paths
        )
    if endpoint is None:
        replies = _replies(responses, requests, notes)
    else:
        replies = _asked(endpoint, requests, llm, Path(journal), concurrency, notes)
    candidates, counts = candidates_of(own, requests, replies, pool, round)
    amiss = [f"{counts[fate]:,} {words}" for fate, words in _AMISS.items() if counts[fate]]
    said = sentences(
        f"Of {count(total, 'request')}, "
        f"{count(candidates.height, 'gave a candidate', 'gave candidates')}.",
        f"Left out: {listed(amiss)}." if amiss else None,
    )
    if not candidates.height:
        raise InputError(sentences(said, *notes[-1:] if counts["failed"] else ()))
    return Generation(said, total, counts, round, tuple(notes), prompt, candidates, paths=paths)


def inputs_of(*sources: Any) -> tuple[Path, ...]:
    """Files alone: a folder may have the name of a shipped recipe."""
    return tuple(filter(Path.is_file, paths_of(*sources)))


def _pool(recipe: Recipe, given: Source | None) -> tuple[list[Example], list[str]]:
    """A class that the given pool lacks keeps its seeds."""
    if not recipe.demonstrations:
        return [], []
    tables = [] if given is None else map(read_table, each_of(given))
    pool = [example for table in tables for example in pool_in(table, recipe)]
    notes = []
    if len(recipe.classes) > 1 and (others := sum(not own.of_class for own in pool)):
        pool = [own for own in pool if own.of_class]
        notes.append(
            f"Left out {count(others, 'demonstration')} labelled none of {quoted(recipe.classes)}."
        )
    pool = list({tuple(own.values.values()): own for own in pool}.values())
    sizes = {name: sum(own.of_class in (name, "") for own in pool) for name in recipe.classes}
    lacking = [name for name, size in sizes.items() if not size]
    if lacking and recipe.seeds is None:
        raise InputError(
            f"There are no demonstrations of {quoted(lacking)}. Give some with --demonstrations."
        )
    if lacking and recipe.seeds:
        pool += [
            own for own in pool_in(read_table(recipe.seeds), recipe) if own.of_class in lacking
        ]
        notes.append(f"The demonstrations of {quoted(lacking)} are the recipe's synthetic seeds.")
    if few := [name for name, size in sizes.items() if 0 < size < recipe.demonstrations]:
        notes.append(
            f"The pool has fewer than {recipe.demonstrations} demonstrations of {quoted(few)}."
        )
    return pool, notes


def _replies(source: Source, requests: list[Request], notes: list[str]) -> dict[str, Reply]:
    try:
        contents = [
            own.data if isinstance(own, File) else Path(own).read_bytes() for own in each_of(source)
        ]
    except (OSError, TypeError) as error:
        raise InputError(f"The results cannot be read: {error}.") from error
    replies = replies_in(line for own in contents for line in bytes(own).splitlines())
    if not replies:
        raise InputError(
            "That file holds no results of a batch. Give the one that came back, and not the "
            "requests."
        )
    if (strange := len(replies.keys() - {own.id for own in requests})) == len(replies):
        raise InputError(
            "These results answer other requests. Use the same recipe, targets, demonstrations, "
            "--n and --round, and any seed, as when the requests were written."
        )
    notes += [
        f"{count(strange, 'result answers', 'results answer')} no request of this round."
    ] * bool(strange)
    return replies


def _asked(
    endpoint: str,
    requests: list[Request],
    llm: str | None,
    journal: Path,
    concurrency: int,
    notes: list[str],
) -> dict[str, Reply]:
    from howsure.generation.endpoint import ask, client_for, only_model  # the page has no threads

    with client_for(endpoint) as client:
        replies, resumed, failure = ask(
            client, requests, llm or only_model(client), journal, concurrency
        )
    notes += [f"{count(resumed, 'reply was', 'replies were')} kept from an earlier run."] * bool(
        resumed
    )
    if failure:
        notes.append(
            f'The last failure was "{failure}". Run this again to ask only for what is lacking.'
        )
    return replies
