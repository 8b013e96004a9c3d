"""Judges a run, and writes it up as text, JSON and one HTML file with plots."""

import html
import json
import math
from dataclasses import asdict, dataclass
from pathlib import Path

from .profiles import Target
from .stack import Series


@dataclass(frozen=True)
class Verdict:
    name: str
    value: float
    target: str
    met: bool


def judge(targets: list[Target], outcome: object) -> list[Verdict]:
    verdicts = []
    for target in targets:
        value = float(target.measure(outcome))
        bounds = [(target.least, "at least"), (target.most, "at most")]
        wanted = " and ".join(f"{words} {bound:g}" for bound, words in bounds if math.isfinite(bound))
        verdicts.append(Verdict(target.name, round(value, 3), wanted, target.least <= value <= target.most))
    return verdicts


def as_text(verdicts: list[Verdict]) -> str:
    return "\n".join(f"{v.name:<40}{v.value:>12g}  {v.target}{'' if v.met else '  MISSED'}" for v in verdicts)


def plot(title: str, series: Series) -> str:
    if not series:
        return ""
    start = series[0][0]
    seconds = max(series[-1][0] - start, 1)
    top = max(value for _, value in series) * 1.1 or 1
    points = " ".join(
        f"{50 + 400 * (at - start) / seconds:.1f},{170 - 140 * v / top:.1f}" for at, v in series
    )
    grid = "".join(
        f'<path d="M50 {170 - 70 * i}H450" stroke="#ddd"/>'
        f'<text x="44" y="{174 - 70 * i}" text-anchor="end">{top * i / 2:.3g}</text>'
        f'<text x="{50 + 200 * i}" y="188" text-anchor="middle">{seconds * i / 2:.0f} s</text>'
        for i in range(3)
    )
    return (
        f'<svg width="470" height="200" font-size="12"><text x="50" y="18" font-weight="bold">'
        f'{html.escape(title)}</text>{grid}<polyline points="{points}" fill="none" stroke="#2166ac" '
        'stroke-width="2"/></svg>'
    )


def write(folder: Path, title: str, verdicts: list[Verdict], plots: dict[str, Series]) -> Path:
    rows = "".join(
        f"<tr{'' if v.met else ' class=missed'}><td>{html.escape(v.name)}<td>{v.value:g}<td>{v.target}"
        for v in verdicts
    )
    (folder / "report.json").write_text(json.dumps({"version": 1, "figures": [asdict(v) for v in verdicts]}))
    page = folder / "report.html"
    page.write_text(
        f"<!doctype html><meta charset=utf-8><title>{title}</title><style>body{{font:15px sans-serif;"
        "margin:2em auto;max-width:960px}td,th{padding:.15em 1.5em .15em 0;text-align:left}"
        f".missed{{color:#c0392b;font-weight:bold}}</style><h1>{title}</h1>"
        f"<table><tr><th>Figure<th>Measured<th>Target{rows}</table><p>"
        + "".join(plot(name, series) for name, series in plots.items())
    )
    return page
