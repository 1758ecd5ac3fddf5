"""Works out how a page lies in its picture: turned, skewed, or photographed at an angle.

Across a table, one degree is enough to put an amount in the wrong row.
"""

import cmath
from itertools import product

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.floating]

ENOUGH_LINES = 6  # fewer line up by chance
STEPS = 21  # that a search tries at each end of the page
STRAY = 0.2  # a line with such a slope does not run with its page
MOST_LEAN = 0.1  # of a margin
MOST_SHRINKING = 0.25  # of the far side of the page
SWAP = [1, 0, 2]  # x for y


def flattening(corners: Numbers) -> Numbers:
    """The projection that makes these lines level and their margins upright. Each has four corners."""
    turn = _turn(corners)
    corners = project(turn, corners)
    corners = corners[np.abs(_slopes(corners)) < STRAY]
    if len(corners) < ENOUGH_LINES:
        return turn
    height = float(np.median(corners[:, 3, 1] - corners[:, 0, 1]))
    level = _level(corners, height)
    return _upright(project(level, corners), height) @ level @ turn


def project(projection: Numbers, points: Numbers) -> Numbers:
    moved = points @ projection[:, :2].T + projection[:, 2]
    return moved[..., :2] / moved[..., 2:]


def _directions(corners: Numbers) -> NDArray[np.complexfloating]:
    return np.asarray((corners[:, 1] - corners[:, 0]) @ (1, 1j))


def _slopes(corners: Numbers) -> Numbers:
    return np.angle(_directions(corners))


def _turn(corners: Numbers) -> Numbers:
    """About the middle of the text. Long lines tell the angle best."""
    directions = _directions(corners)
    roughly = directions.sum() or 1
    angles = np.angle(directions / roughly)
    median = np.quantile(angles, 0.5, weights=np.abs(directions) ** 2, method="inverted_cdf")
    back = cmath.rect(1, -cmath.phase(roughly) - median)
    shift = -complex(*corners.mean(axis=(0, 1))) * back
    return np.array([[back.real, -back.imag, shift.real], [back.imag, back.real, shift.imag], [0, 0, 1]])


def _level(corners: Numbers, height: float) -> Numbers:
    """The lines' own slopes come close, and the search then makes rows of them."""
    ends, lengths = _ends(corners), np.abs(_directions(corners))
    ys = ends[:, :, 1].mean(axis=1)
    terms = np.column_stack([np.ones_like(ys), ys]) * lengths[:, np.newaxis]
    slope, fan = np.linalg.lstsq(terms, _slopes(corners) * lengths)[0]
    if np.ptp(ys) < 3 * height:
        return np.identity(3)
    reach = 0.6 * height / float(np.ptp(ends[:, :, 0]))
    return _best([ends.reshape(-1, 2)], slope, fan, reach, height / 8, least_gain=1)


def _upright(corners: Numbers, height: float) -> Numbers:
    """Lines that start or end under each other show which way is down."""
    starts, ends = _ends(corners)[:, :, ::-1].transpose(1, 0, 2)
    if np.ptp(starts[:, 0]) < ENOUGH_LINES * height:
        return np.identity(3)
    return _best([starts, ends], 0, 0, MOST_LEAN, height / 4, least_gain=1.2)[SWAP][:, SWAP]


def _ends(corners: Numbers) -> Numbers:
    return (corners[:, [0, 1]] + corners[:, [3, 2]]) / 2


def _best(
    groups: list[Numbers], slope: float, fan: float, reach: float, blur: float, least_gain: float
) -> Numbers:
    """Of the slopes within reach, the one that puts the most points of each group at equal heights."""
    radius = max(blur, *(np.abs(points[:, 1]).max() for points in groups))
    changes = np.linspace(-reach, reach, STEPS)
    tried = [
        _unfanning(slope + (top + bottom) / 2, fan + (bottom - top) / 2 / radius)
        for top, bottom in product(changes, changes)
    ]

    def score(projection: Numbers) -> float:
        return sum(_crowding(project(projection, points)[:, 1], blur) for points in groups)

    width = max(np.abs(points[:, 0]).max() for points in groups)
    gentle = [each for each in tried if abs(each[2, 0]) * width < MOST_SHRINKING]
    best = max(gentle, key=score, default=np.identity(3))
    return best if score(best) > least_gain * score(np.identity(3)) else np.identity(3)


def _unfanning(slope: float, fan: float) -> Numbers:
    """Levels lines whose slope is `slope + fan * y`."""
    return np.array([[1, 0, 0], [-slope, 1, 0], [fan, 0, 1]])


def _crowding(ys: Numbers, blur: float) -> float:
    counts = np.bincount(((ys - ys.min()) / blur * 2).astype(int))
    return float(np.square(np.convolve(counts, [1, 2, 3, 4, 3, 2, 1])).sum())
