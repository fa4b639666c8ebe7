"""The page that tells a student their mark, and where they slipped."""

from collections.abc import Iterator

from perceptron_gui.homework.marking.judgement import Grade, Judgement
from perceptron_gui.homework.roster import Student
from perceptron_gui.homework.worksheets.assignment import Assignment, Variant
from perceptron_gui.homework.worksheets.html_parts import escaped, paragraph, table
from perceptron_gui.homework.worksheets.outputs import sealed
from perceptron_gui.homework.worksheets.sheet import Sheet, sheet_of
from perceptron_gui.homework.worksheets.squares import Squares
from perceptron_gui.text.numbers import plain, show

_MOST_LINES = 14
_MOST_ROWS_QUOTED = 250
_SIDE = 260
_HEAD = """<!doctype html><html lang="en"><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; font: 100%/1.45 system-ui, sans-serif }
body { max-width: 48rem; margin: 1.5rem auto; padding: 0 1rem }
h1 { font-size: 1.5rem; margin: 0 } h2 { font-size: 1.1rem; margin: 1.5rem 0 .4rem }
table { border-collapse: collapse; border: none; text-align: center; margin: 0 .8rem .6rem 0 }
th, td { border: 1px solid #8886; padding: .15rem .5rem; white-space: nowrap }
th { background: #8882 } pre, div { overflow-x: auto } dt { font-weight: 600 } dd { margin: 0 }
div { display: flex; flex-wrap: wrap; align-items: start; gap: 0 1rem }
dl { display: grid; grid-template-columns: auto 1fr; gap: .2rem 1rem; margin: 0 }
svg { width: 19rem; max-width: 100%; stroke: currentColor; fill: currentColor; font-size: 10px }
svg text { stroke: none; text-anchor: middle }
</style>"""


def feedback_page(
    assignment: Assignment, variant: Variant, student: Student, judgement: Judgement, answer: str
) -> bytes:
    """Write the page. It has the key only with a score, since others may yet hand in."""
    title = escaped(f"{assignment.title or 'Worksheet'}: variant {variant.number}")
    score = "Not scored yet" if judgement.score is None else f"{plain(judgement.score)} of 1"
    parts = [
        f"{_HEAD}<title>{title}</title><h1>{title}</h1>",
        f'<p dir="auto">{escaped(student.label)}</p><h2>{score}</h2>',
        paragraph(judgement.sentence),
    ]
    if judgement.score is not None and judgement.grade is not Grade.RIGHT:
        parts += _correction(sheet_of(assignment, variant), judgement)
    if answer:
        quoted = "\n".join(map(escaped, answer.expandtabs().splitlines()[:_MOST_ROWS_QUOTED]))
        parts.append(f"<h2>What you handed in</h2><pre>{quoted}</pre>")
    return sealed("\n".join(parts).encode())


def _correction(sheet: Sheet, judgement: Judgement) -> Iterator[str]:
    if lines := judgement.lines:
        # A network's long step is set out in its tables below.
        shown = lines if len(lines) <= _MOST_LINES else lines[-2:]
        facts = "".join(f"<dt>{escaped(own.name)}<dd>{escaped(own.text)}" for own in shown)
        yield f"<h2>Step {judgement.step}, worked correctly</h2><dl>{facts}</dl>"
    yield f"<h2>The key</h2>{paragraph(sheet.answer)}"
    yield f"<div>{table(sheet.point_header, sheet.points)}{_plot(sheet, judgement)}</div>"
    for form in [sheet.start, *sheet.forms] if sheet.start else ():
        tables = "".join(table(*each) for band in form.bands for each in band)
        yield f"<h2>{escaped(form.caption)}</h2><div>{tables}</div>"
    if sheet.worked and not sheet.start:
        rows = ([row.label(), *row.cells] for row in sheet.worked)
        marked = [] if judgement.step is None else [judgement.step]
        yield paragraph("A step with a mistake has a ✗." * sheet.marks_mistakes)
        yield f"<div>{table(['step', *sheet.header], rows, marked=marked)}</div>"


def _plot(sheet: Sheet, judgement: Judgement) -> str:
    """Draw the points, with the key's boundary and the one that the student ended with."""
    if not sheet.has_grid or len(sheet.run.data.classes) > 2:
        return ""
    squares, data, shapes = Squares(sheet, _SIDE), sheet.run.data, []
    for x in squares.xs:
        left = squares.place(x, 0)[0]
        shapes.append(f'<path d="M{left:.1f} 0v{_SIDE}" opacity="{0.2 if x else 0.6}"/>')
        shapes.append(f'<text x="{left:.1f}" y="{_SIDE + 13}">{show(x)}</text>')
    for y in squares.ys:
        top = squares.place(0, y)[1]
        shapes.append(f'<path d="M0 {top:.1f}h{_SIDE}" opacity="{0.2 if y else 0.6}"/>')
        shapes.append(f'<text x="-12" y="{top + 3:.1f}">{show(y)}</text>')
    own, legend = judgement.weights if judgement.final is None else judgement.final, []
    for weights, dashes, name in (
        (sheet.boundary, 0, "Solid: the key."),
        (own, 5, "Dashed: yours."),
    ):
        if weights is not None and len(borders := squares.borders(weights)):
            path = "".join(
                "M{:.1f} {:.1f}L{:.1f} {:.1f}".format(*ends) for ends in borders.tolist()
            )
            shapes.append(f'<path d="{path}" stroke-width="2" stroke-dasharray="{dashes}"/>')
            legend.append(name)
    for (number, *_), point, label in zip(sheet.points, data.points, data.labels, strict=True):
        left, top = squares.place(*point)
        fill = "currentColor" if label else "Canvas"
        shapes.append(f'<circle cx="{left:.1f}" cy="{top:.1f}" r="4" fill="{fill}"/>')
        shapes.append(f'<text x="{left + 9:.1f}" y="{top - 5:.1f}">{number}</text>')
    shapes.append(f'<text x="{_SIDE / 2}" y="{_SIDE + 29}">{" ".join(legend)}</text>')
    box = f"-26 -10 {_SIDE + 36} {_SIDE + 44}"
    return f'<svg viewBox="{box}" role="img" aria-label="The points">{"".join(shapes)}</svg>'
