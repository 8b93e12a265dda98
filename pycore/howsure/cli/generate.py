"""howsure generate"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from howsure.cli.options import Force, Json, Seed
from howsure.cli.terminal import progress_bar, say, show_json
from howsure.exports.files import check_targets
from howsure.exports.tables import format_of
from howsure.exports.write import write
from howsure.workflows import generate as workflow


def generate(
    recipe: Annotated[
        str, Argument(help="questions, responses or a TOML file.", show_default=False)
    ],
    targets: Annotated[Path, Option(metavar="FILE", help="What to write about, a row each.")],
    out: Annotated[
        Path,
        Option(metavar="FILE", help="The candidates or, with --write-requests, the batch file."),
    ],
    demonstrations: Annotated[
        list[Path] | None, Option(metavar="FILE", help="The pool of examples. Repeat for several.")
    ] = None,
    n: Annotated[int, Option("--n", help="Replies for each target and class.")] = 8,
    endpoint: Annotated[
        str | None,
        Option(metavar="URL", help="An OpenAI-compatible server. The key is OPENAI_API_KEY."),
    ] = None,
    write_requests: Annotated[
        bool, Option("--write-requests", help="Write an OpenAI batch file, and call nothing.")
    ] = False,
    responses: Annotated[
        list[Path] | None, Option(metavar="FILE", help="That batch's results. Repeat for several.")
    ] = None,
    llm: Annotated[str | None, Option(metavar="NAME", help="The model to ask.")] = None,
    round: Annotated[int, Option(help="Which round this is.")] = 1,
    concurrency: Annotated[int, Option(help="Most requests under way at once.")] = 4,
    seed: Seed = None,
    force: Force = False,
    as_json: Json = False,
) -> None:
    """Have a language model write candidates, from a recipe and a pool of demonstrations."""
    inputs = (Path(recipe), targets, *(demonstrations or ()), *(responses or ()))
    check_targets([out], inputs)  # before anything is paid for
    if not write_requests:
        format_of(out)
    with progress_bar():
        result = workflow.generate(
            recipe,
            targets,
            demonstrations=demonstrations or None,
            n=n,
            endpoint=endpoint,
            write_requests=write_requests,
            responses=responses or None,
            llm=llm,
            round=round,
            concurrency=concurrency,
            journal=out.with_name(f"{out.stem}.replies.jsonl"),
            seed=seed,
        )
    write(result, out, force=force, inputs=inputs)
    if as_json:
        show_json(result)
    else:
        say(result.summary, *result.notes, f"Wrote {out}.")
