import numpy as np
import pytest
from pytest import approx
from search_problems import compute_shifted_sphere, make_optimiser

from churnfs.search import Box, ReptileSearch, minimise, rsa


def test_eq_6_to_10():
    x, best = np.array([[1.0, 3.0]]), np.array([2.0, -1.0])
    P = rsa.percentage_difference(x, best, width=2, theta=0.5)
    assert P[0] == approx([0.5 - 1 / 4, 0.5 - 1 / 2])
    assert rsa.hunting_operator(best, P)[0] == approx([0.5, 0])
    assert rsa.reduce_function(best, x)[0] == approx([0.5, 4])
    assert rsa.evolutionary_sense(-1, 50) == approx(-1.96)
    assert rsa.evolutionary_sense(1, 50, iteration=40) == approx(0.4)


# Best 2, partner 5, own mean 3, width 20, u = 1/4, r = 1, T = 8: P = 0.55, eta = 1.1, R = -1.5.
@pytest.mark.parametrize(
    ("reading", "expected_by_phase"),
    [
        ("original", [-2 * 1.1 * 0.9 + 0.375, 2 * 5 * 1.75 / 4, 2 * 0.55 / 4, 2 + 0.375]),
        ("code", [2 - 1.1 * 0.9 + 0.125, 2 * 5 * 1.25 / 4, 2 * 0.55 / 4, 2 + 0.125]),
        ("printed", [-1.1 * 0.9 * 2 + 1.5, 1.75 * 2 * 5, -0.5 * 2 * 0.55, -0.75]),
    ],
)
def test_eq_5_and_11(reading, expected_by_phase):
    settings = {"reading": reading, "theta": 0.5, "gamma": 0.9}
    optimiser = make_optimiser(ReptileSearch, [[2, 2], [5, 1]], [0, 1], iterations=8, **settings)
    for optimiser.iteration, expected in zip([1, 3, 5, 7], expected_by_phase, strict=True):
        assert optimiser.move()[1, 0] == approx(expected)


@pytest.mark.parametrize(
    ("reading", "constants"), [("original", (0.5, 0.9)), ("code", (0.1, 0.005))]
)
def test_reading_sets_default_theta_and_gamma(reading, constants):
    optimiser = make_optimiser(ReptileSearch, [[2], [5]], [0, 1], reading=reading)
    assert (optimiser.theta, optimiser.gamma) == constants


def test_reading_sets_phase_boundaries():
    for reading, phases in [("original", "11223344"), ("code", "12233444")]:
        history = minimise(
            compute_shifted_sphere, Box(-5, 5, 2), "rsa", iterations=8, reading=reading
        ).history
        assert "".join(history.phase[1:].astype(str)) == phases


def test_code_move_starts_from_best_position():
    assert rsa.compute_code_move(1, best=2.0, partner=5, P=0.5, eta=1, ES=0, u=0, gamma=0.5) == 1.5
