"""Speed against accuracy, for the README."""

from collections.abc import Mapping
from pathlib import Path

import matplotlib as mpl
from matplotlib.figure import Figure


def draw(speeds: Mapping[str, float], f1: Mapping[str, float], path: Path) -> None:
    figure = Figure(figsize=(6.4, 3.2), layout="constrained")
    axes = figure.subplots()
    for name, speed in speeds.items():
        axes.scatter(speed, f1[name], s=70, color="#c8372d" if name == "vws" else "#56657a")
        label = f"{name}\n{speed / 1e6:.2g} M/s, {f1[name]:.2f}"
        axes.annotate(label, (speed, f1[name]), xytext=(0, 9), textcoords="offset points", ha="center")
    axes.set(xscale="log", xlabel="Syllables a second, one core (log scale)", ylabel="F1 on UD-VTB dev")
    axes.margins(x=0.15, y=0.3)
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
    with mpl.rc_context({"svg.fonttype": "none", "svg.hashsalt": "vws"}):
        figure.savefig(path, metadata={"Date": None} if path.suffix == ".svg" else None)
