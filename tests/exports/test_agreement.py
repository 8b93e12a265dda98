import shutil
import subprocess
from dataclasses import replace

import pytest
from markdown_it import MarkdownIt

import howsure
from howsure.exports import agreement as exports
from howsure.exports.markup import latex_text
from howsure.readers import File
from tests.coefficients.studies import study_of

NAMES = [
    r"50% of R&D_costs #1 $5 {x} ~y^2 \input{missing} \\",
    '[draft] *bold* a|b <i>c</i> `d` "e" --f ?` &amp;',
    "* 수용 가능한가요? 👍🏽 Привет",
    "Café naïve Straße łódź ą Þ « ǘ",
    "two\n\nlines [link](https://example.org) www.example.org\x00",
]


def result(names):
    study = replace(study_of(["1123", "1223", "3211"], "ordinal"), annotators=("Ann", "Bob", "Cy"))
    one = howsure.agreement(study, detail=False)
    questions = tuple(replace(one.questions[0], question=name) for name in names)
    return replace(one, questions=questions)


def test_markdown_shows_every_name_as_typed():
    tokens = MarkdownIt().enable("table").parse(exports.markdown(result(NAMES)))
    cells = [token.children for token in tokens if token.type == "inline"]
    assert {part.type for cell in cells for part in cell} == {"text"}
    texts = ["".join(part.content for part in cell) for cell in cells]
    for name in NAMES:
        assert texts.count(" ".join(name.strip("\x00").split())) == 4


def test_the_table_holds_the_figures():
    found = result(["Tone"])
    alpha = found.questions[0].alpha
    figures = f"{alpha.value:.3f} [{alpha.low:.3f}, {alpha.high:.3f}]"
    assert f"| Tone | 4 | 3 | ordinal | {figures} | 33.3% | 0 of 4 |" in exports.markdown(found)
    assert rf"{figures.replace('-', '$-$')} & 33.3\% & 0 of 4 \\" in exports.latex(found)


def test_latex_escapes():
    assert latex_text("a_b & 5% é") == r"a\_b \& 5\% \'{e}"
    assert latex_text("한!") == r"\howsuretext{한}{{[}U+D55C]}!"


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex (texlive-latex-base)")
def test_latex_compiles(tmp_path):
    (tmp_path / "table.tex").write_bytes(exports.file(result(NAMES * 7), "agreement.tex"))
    paper = r"\documentclass{article}\begin{document}\input{table}\end{document}"
    (tmp_path / "paper.tex").write_text(paper)
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert run.returncode == 0, run.stdout
    assert (tmp_path / "paper.pdf").stat().st_size > 1_000


def test_the_disagreements_say_who_gave_what():
    assert b"Ann, Bob said 1; Cy said 3" in exports.file(result(["Tone"]), "disagreements.csv")


def test_one_disagreement_is_never_printed_as_none():
    rows = [(item, who, item % 2) for item in range(5000) for who in "ab"]
    table = exports.markdown(howsure.agreement([(0, "a", 1), *rows[1:]], detail=False))
    assert "| 0.9996 [" in table
    assert "| 99.98% |" in table


def test_the_resolved_table_has_every_question_and_leaves_disputes_empty():
    votes = "item,coder,tone,topic\n" + "".join(
        f"{row}\n"
        for row in ("1,A,calm,art", "1,B,calm,law", "2,A,calm,law", "2,B,loud,art", "10,A,loud,art")
    )
    decisions = File("decided.csv", b"item,question,decision\n2,tone,loud\n")
    found = howsure.agreement(
        File("votes.csv", votes.encode()), label_column=["tone", "topic"], decisions=decisions
    )
    resolved = exports.file(found, "resolved.csv")
    assert resolved.decode("utf-8-sig").split() == [
        "item,label:tone,label:topic,unresolved",
        "1,calm,,1",
        "2,loud,,1",
        "10,loud,art,0",
    ]
    with pytest.raises(howsure.InputError, match="holds results"):
        howsure.read(File("resolved.csv", resolved))
