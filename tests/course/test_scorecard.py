import numpy as np

from churnfs_course.scorecard import make_scorecard


def test_scorecard_keeps_long_text_and_counts_verdicts():
    long_claim = " ".join(["word"] * 60)
    claims = [
        (long_claim, "a | b", np.True_),
        ("x", "y", np.False_),
        ("x", "y", False),
        ("x", "y", None),
    ]
    text = make_scorecard(claims).data
    assert f"| {long_claim} | a \\| b | **reproduced** |" in text
    assert text.endswith("1 reproduced, 0 partly, 2 not reproduced, 1 not testable.")
