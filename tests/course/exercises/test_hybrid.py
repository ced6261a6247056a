from itertools import count

import numpy as np
import pytest

from churnfs_course import check

RNG = np.random.default_rng(0)


def parse_schedule(letters):
    return [{"a": "aco", "r": "rsa"}[letter] for letter in letters]


def make_position_update(replacement):
    return lambda x, path: np.where((x > 0.5) == path, x, replacement(x, path))


def make_uniform_cost(get_cost):
    calls = count()
    return lambda positions: [get_cost(next(calls))] * len(positions)


@pytest.mark.parametrize(
    ("exercise", "answer", "verdict"),
    [
        ("whose_turn", parse_schedule("aarrrar"), "Right."),
        ("whose_turn", tuple(map(str.upper, parse_schedule("aarrrar"))), "Right."),
        ("whose_turn", parse_schedule("rraaara"), "ants go first"),
        ("whose_turn", parse_schedule("arrrarr"), "in the next one"),
        ("whose_turn", parse_schedule("arrarrr"), "after each improvement"),
        ("whose_turn", parse_schedule("ararara"), "keeps its turn"),
        ("whose_turn", parse_schedule("aaarrrar"), "nobody's turn"),
        ("whose_turn", parse_schedule("aar"), "should be 7 values"),
        ("whose_turn", ["ants"] * 7, "each entry"),
        ("hand_over", make_position_update(lambda x, path: path), "Right."),
        ("hand_over", make_position_update(lambda x, path: 2.0 * path - 1), "Right."),
        ("hand_over", lambda x, path: path, "must not move"),
        ("hand_over", lambda x, path: x, "exactly 0.5"),
        ("hand_over", make_position_update(lambda x, path: 1 - x), "left the range"),
        ("hand_over", make_position_update(lambda x, path: 0.5), "exactly 0.5"),
        ("hand_over", make_position_update(lambda x, path: 0), "exactly those"),
        ("hand_over", lambda x, path: RNG.random(len(x)), "no random numbers"),
        ("hand_over", lambda x, path: x[path], "one coordinate for each"),
        ("creeping_cost", make_uniform_cost(lambda call: 1 - 1e-12 * call), "Right."),
        ("creeping_cost", make_uniform_cost(lambda call: 1e-7 / (1 + call)), "Right."),
        ("creeping_cost", make_uniform_cost(lambda call: 1), "never changes"),
        ("creeping_cost", make_uniform_cost(lambda call: 1 - 1e-30 * call), "rounding"),
        ("creeping_cost", make_uniform_cost(lambda call: 1 - 1e-6 * call), "smaller steps"),
        ("creeping_cost", make_uniform_cost(lambda call: 1e-12 * call), "rises"),
        ("creeping_cost", make_uniform_cost(lambda call: -1e-12 * (call // 2)), "got a turn"),
        ("creeping_cost", lambda positions: 1.0, "one cost for each row"),
        ("creeping_cost", lambda positions: positions[:, 0], "the same cost"),
    ],
)
def test_check_prints_expected_verdict(exercise, answer, verdict, capsys):
    assert bool(check(f"hybrid.{exercise}", answer)) == (verdict == "Right.")
    assert verdict in capsys.readouterr().out
