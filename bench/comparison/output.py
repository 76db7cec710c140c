"""The results as a Markdown table and as an SVG chart."""

import math
from html import escape

from comparison.engines import KACHEL, RAW_GLES
from comparison.measures import Figure
from comparison.rows import Results, Row

COLUMNS = 3
PANEL_WIDTH, PANEL_HEIGHT = 310, 128
MARGIN, LABEL_WIDTH, LONGEST_BAR, LINE = 16, 84, 160, 20
STYLE = """
text { font: 12px sans-serif; fill: #1f2328 } .title { font-weight: bold } .unit { fill: #59636e }
.page { fill: #fff } .own { fill: #0969da } .peer { fill: #9aa4af }
@media (prefers-color-scheme: dark) {
  text { fill: #e6edf3 } .unit { fill: #9198a1 } .page { fill: #0d1117 } .own { fill: #4493f8 } .peer { fill: #59636e }
}"""


def number(value: float) -> str:
    if value == 0 or value >= 100:
        return f"{value:.0f}"
    return f"{value:.1f}" if value >= 10 else f"{value:.2f}"


def cell(figure: Figure | None) -> str:
    return f"{number(figure.value)} {figure.remark}".strip() if figure else "failed"


def table(results: Results, engines: list[str]) -> str:
    lines = [["Workload", "Unit", *engines], ["---"] * (len(engines) + 2)]
    for row, figures in results:
        lines.append([row.title, row.unit, *(cell(figures[name]) if name in figures else "" for name in engines)])
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def panel(row: Row, figures: dict[str, Figure | None]) -> str:
    """Bars from zero, on a scale of the panel's own. Raw OpenGL ES is no engine, and is left to the table."""
    values = {name: figure.value for name, figure in figures.items() if figure and name != RAW_GLES.name}
    longest = max(values.values(), default=0) or 1
    parts = [f'<text class="title" y="12">{escape(row.title)}</text>', f'<text class="unit" y="27">{row.unit}</text>']
    for index, (name, value) in enumerate(values.items()):
        top, width = 34 + LINE * index, max(LONGEST_BAR * value / longest, 1)
        kind = "own" if name == KACHEL.name else "peer"
        parts += [
            f'<text y="{top + 12}">{name}</text>',
            f'<rect class="{kind}" x="{LABEL_WIDTH}" y="{top}" width="{width:.1f}" height="{LINE - 5}"/>',
            f'<text x="{LABEL_WIDTH + width + 5:.1f}" y="{top + 12}">{number(value)}</text>',
        ]
    return "\n".join(parts)


def chart(results: Results) -> str:
    panels = [panel(row, figures) for row, figures in results if row.is_charted]
    width, height = COLUMNS * PANEL_WIDTH + MARGIN, math.ceil(len(panels) / COLUMNS) * PANEL_HEIGHT + MARGIN
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" height="{height}">',
        f"<title>Kachel and its peers; shorter is better</title>\n<style>{STYLE}</style>",
        f'<rect class="page" width="{width}" height="{height}"/>',
    ]
    for index, contents in enumerate(panels):
        x, y = MARGIN + index % COLUMNS * PANEL_WIDTH, MARGIN + index // COLUMNS * PANEL_HEIGHT
        parts.append(f'<g transform="translate({x} {y})">\n{contents}\n</g>')
    return "\n".join([*parts, "</svg>\n"])
