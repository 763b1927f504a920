"""Drawing with Matplotlib, which is imported only for this."""

from typing import Any

import numpy as np
from matplotlib import cbook, colormaps, pyplot
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike, NDArray

_NOISE_COLOUR = (0.75, 0.75, 0.75, 1.0)
# The entries of Matplotlib's tab20 without its greys, strong hues first.
_HUES = np.array([0, 2, 4, 6, 8, 10, 12, 16, 18, 1, 3, 5, 7, 9, 11, 13, 17, 19])


def _colours(labels: NDArray[Any]) -> NDArray[np.float64]:
    noise = ~(labels >= 0) if labels.dtype.kind in "if" else np.zeros(len(labels), bool)
    clusters = np.unique(labels[~noise], return_inverse=True)[1]
    colours = np.full((len(labels), 4), _NOISE_COLOUR)
    colours[~noise] = colormaps["tab20"](_HUES[clusters % len(_HUES)])
    return colours


def draw(
    points: NDArray[Any],
    edges: NDArray[np.intp],
    ax: Axes | None,
    labels: ArrayLike | None,
    line: dict[str, Any],
) -> Axes:
    count, dimensions = points.shape
    if labels is not None and np.shape(labels) != (count,):
        raise ValueError(f"labels must have the shape ({count},), not {np.shape(labels)}")
    ax = pyplot.gca() if ax is None else ax
    plane = np.zeros((count, 2))
    plane[:, :dimensions] = points[:, :2]
    weight = float(np.clip(40 / np.sqrt(count + 1), 0.1, 1.2))

    # One line with gaps draws many times faster than a collection of segments.
    path = np.full((len(edges), 3, 2), np.nan)
    path[:, :2] = plane[edges]
    style: dict[str, Any] = {"color": "0.25", "linewidth": weight, "zorder": 1, "snap": False}
    ax.plot(*path.reshape(-1, 2).T, **(style | cbook.normalize_kwargs(line, Line2D)))
    if labels is not None:
        colours = _colours(np.asarray(labels))
        ax.scatter(plane[:, 0], plane[:, 1], s=(5 * weight) ** 2, c=colours, linewidths=0)
    ax.set_aspect("equal", adjustable="datalim")
    return ax
