"""Draws CPU and latency. The picture has its own background, so it reads on a light page and a dark one."""

from pathlib import Path

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import StrMethodFormatter

from benchmarks.load import replies, tables
from benchmarks.load.contenders import OURS
from benchmarks.load.results import Results

PANELS = {"cpu_us": "CPU for each token, µs", "p99_ms": "Added latency at p99, ms"}
COLOURS = dict(zip(replies.SIZES, ("#8fb8de", "#1f4e79"), strict=True))
BAR = 0.4


def draw(results: Results, file: Path) -> None:
    if not (rows := list(tables.measured(results, "replies"))):
        return
    figure = Figure(figsize=(10, 1.2 + 0.45 * len(rows)), layout="constrained", facecolor="white")
    panels = figure.subplots(1, len(PANELS), sharey=True)
    for axes, (measure, title) in zip(panels, PANELS.items(), strict=True):
        for offset, (size, colour) in zip((-BAR / 2, BAR / 2), COLOURS.items(), strict=True):
            values = [rounds[str(size)][measure] for *_, rounds in rows]
            places = [row + offset for row in range(len(rows))]
            bars = axes.barh(places, values, BAR, color=colour, label=f"{size} live replies", log=True)
            axes.bar_label(bars, fmt="{:,.0f}", padding=3, fontsize=8)
        axes.set_title(f"{title} (log scale)", fontsize=10, loc="left")
        axes.set_xlim(1, 3 * axes.get_xlim()[1])
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,g}"))
        axes.tick_params(which="minor", bottom=False, labelbottom=False)
        axes.spines[["top", "right"]].set_visible(False)
    panels[0].set_yticks(range(len(rows)), [name for _, name, _ in rows])
    panels[0].invert_yaxis()
    for (key, *_), label in zip(rows, panels[0].get_yticklabels(), strict=True):
        label.set_fontweight("bold" if key in OURS else "normal")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside lower right", ncols=2, frameon=False)
    with matplotlib.rc_context({"svg.hashsalt": "load"}):  # so that the same figures give the same file
        figure.savefig(file, metadata={"Date": None})
