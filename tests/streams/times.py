"""Ranges of seconds on the simulated clock. Each equals any time that lies within it."""

import itertools

import pytest


def between(earliest, latest):
    return pytest.approx((earliest + latest) / 2, abs=(latest - earliest) / 2 + 1e-9)


def at_once(after=0):
    return between(after, after + 0.003)


def a_window_later(than=0):
    """Late enough to gather some tokens, and soon enough that the text still seems to flow."""
    return between(than + 0.015, than + 0.05)


def waits_between(times):
    return [later - earlier for earlier, later in itertools.pairwise([0, *times])]
