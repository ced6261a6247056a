import numpy as np
import pytest

from churnfs.search import Box, minimise
from churnfs_course import check
from churnfs_course.exercises import reptile_search


def run_check(exercise, answer, capsys):
    check(f"reptile_search.{exercise}", answer)
    return capsys.readouterr().out


@pytest.mark.parametrize(
    ("answer", "expected_text"),
    [
        ([0.3, -0.225], "Right."),
        ((0.3, -0.23), "Right."),
        (np.array([0.3, -0.22]), "Right."),
        ([..., ...], "Not answered"),
        ([0.75, 0.9], "That is P"),
        ([0.6, -0.45], "multiplies by u"),
        ([0.3375, 0.045], "not the member's own"),
        ([0.4, -0.325], "UB - LB is 2"),
        ([0.1, -0.1], "starts with theta"),
        ([0.2, -0.125], "only roughly"),
        ([1.2, -0.125], "not a step"),
        ([0.3875, -0.1375], "Eq. 8"),
        ([0.3, -0.025], "negative number"),
        (0.3, "2 values"),
    ],
)
def test_coordination_move(answer, expected_text, capsys):
    assert expected_text in run_check("coordination_move", answer, capsys)


@pytest.mark.parametrize(
    ("answer", "expected_text"),
    [
        (65 / 81, "Right."),
        (0.8, "Right."),
        (80.2, "percentage"),
        (0.33, "one iteration"),
        (4 / 3, "do not add"),
        (16 / 81, "never 0"),
        (1 / 81, "all four times"),
        (80 / 81, "not 'every time'"),
        (32 / 81, "exactly once"),
        (15 / 16, "three equally likely"),
        (1 - (2 / 3) ** 16, "only four draws"),
        (1 - (2 / 3) ** 80, "only four draws"),
    ],
)
def test_chance_of_the_origin(answer, expected_text, capsys):
    assert expected_text in run_check("chance_of_the_origin", answer, capsys)


@pytest.mark.parametrize(
    ("formula", "expected_text"),
    [
        ("w * v + c1 * u1 * (p - x) + c2 * u2 * (b - x)", "Right."),
        ("np.add(w * v, c1 * u1 * (p - x) - c2 * u2 * (x - b), out=v)", "Right."),
        ("None", "Not answered"),
        ("x + w * v + c1 * u1 * (p - x) + c2 * u2 * (b - x)", "new position"),
        ("c1 * u1 * (p - x) + c2 * u2 * (b - x)", "momentum"),
        ("v + c1 * u1 * (p - x) + c2 * u2 * (b - x)", "multiplied by the inertia"),
        ("w * v + c1 * u1 * (x - p) + c2 * u2 * (x - b)", "flee"),
        ("w * v + c1 * (p - x) + c2 * (b - x)", "random factor"),
        ("w * v + c1 * u1 * (b - x) + c2 * u2 * (p - x)", "swapped"),
    ],
)
def test_particle_velocity(formula, expected_text, capsys):
    answer = eval(f"lambda v, x, p, b, w, c1, c2, u1, u2: {formula}")
    assert expected_text in run_check("particle_velocity", answer, capsys)


@pytest.mark.parametrize(
    ("answer", "expected_text"),
    [
        (["pso", "random"], "Right."),
        ({"Random search", "PSO"}, "Right."),
        (["pso", "random", "gwo", "mvo"], "C L - x"),
        (["pso", "random", "mvo"], "lower bound"),
        (["rsa"], "belly walk"),
        ("pso", "draws uniformly"),
        (["random"], "PSO's velocity"),
        (["swarm"], "list of names"),
    ],
)
def test_unaffected_by_offset(answer, expected_text, capsys):
    assert expected_text in run_check("unaffected_by_offset", answer, capsys)


@pytest.mark.parametrize("method", reptile_search.METHODS)
def test_offset_invariance_matches_checker(method):
    def compute_final_fitness(offset):
        box = Box(offset - 5, offset + 5, 5)
        return minimise(lambda x: ((x - offset) ** 2).sum(axis=1), box, method).cost

    unaffected = np.isclose(compute_final_fitness(0), compute_final_fitness(273))
    assert unaffected == (method in reptile_search.OFFSET_INVARIANT_HINTS)
