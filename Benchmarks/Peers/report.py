"""Rows of results as a Markdown table, and as a bar chart."""

from statistics import geometric_mean

Row = dict[str, str | float]


def markdown_line(cells: list[str | float]) -> str:
    def spelled(cell: str | float) -> str:
        return cell if isinstance(cell, str) else f"{cell:.{0 if cell >= 100 else 1 if cell >= 10 else 2}f}"

    return "| " + " | ".join(map(spelled, cells)) + " |"


def markdown_heading(row: Row) -> str:
    return markdown_line([*row]) + "\n" + markdown_line(["---"] + ["--:"] * (len(row) - 1))


def speed_ups(rows: list[Row]) -> list[float]:
    return [float(row["speed-up"]) for row in rows]


def summary(rows: list[Row]) -> str:
    return f"geometric mean {geometric_mean(speed_ups(rows)):.2f}, least {min(speed_ups(rows)):.2f}"


def chart(rows: list[Row]) -> str:
    """An SVG with a bar for each speed-up, in colours that suit light and dark pages."""
    step, floor, height = 38, 200, 150
    width, unit = 50 + step * len(rows), height / max(1.0, *speed_ups(rows))
    shapes = [f'<text x="{width / 2}" y="18">Times faster than the fastest peer: {summary(rows)}</text>']
    for place, (row, ratio) in enumerate(zip(rows, speed_ups(rows), strict=True)):
        middle, top = 44 + step * place, round(floor - unit * ratio)
        shapes += [
            f'<rect x="{middle - 14}" y="{top}" width="28" height="{floor - top}" fill="#c8922a"/>',
            f'<text x="{middle}" y="{top - 5}">{ratio:.1f}</text>',
            f'<text x="{middle}" y="{floor + 16}">{row["ms"]}</text>',
        ]
    even = round(floor - unit)
    shapes += [
        f'<path d="M24 {even}H{width - 20}" stroke="#777" stroke-dasharray="4"/>',
        f'<text x="12" y="{even + 4}">1x</text>',
    ]
    style = 'font-family="sans-serif" font-size="13" text-anchor="middle" fill="#777"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{floor + 24}" {style}>'
    return "\n".join([opening, *shapes, "</svg>\n"])
