"""Flow charts that replace the ACO-RSA paper's Figures 1-3 and HRLR-VS's Figure 1."""

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba

from ..style import COLOURS

# For each method: its boxes as name -> (x, y, text), and its arrows as "from to [label]".
# A box whose name is a method's, up to any colon, takes that method's colour.
CHARTS: dict[str, tuple[dict[str, tuple[float, float, str]], str]] = {
    "aco": (
        {
            "start": (0, 0, "Set every feature's\npheromone to 1"),
            "aco": (1, 0, "Each ant walks over\nsome features, Eq. 1"),
            "score": (2, 0, "Evaluate each ant's\nsubset, Eq. 12"),
            "aco:lay": (2, 1.4, "Evaporate and deposit\npheromone, Eq. 2 and 3"),
            "done": (1, 1.4, "T iterations done?"),
            "end": (0, 1.4, "Return the best\nsubset seen"),
        },
        "start aco, aco score, score aco:lay, aco:lay done, done aco no, done end yes",
    ),
    "rsa": (
        {
            "start": (0, 1.5, "Evaluate random\npositions, Eq. 4"),
            "when": (1, 1.5, "Which quarter\nof the run?"),
            "rsa:1": (2, 0, "1. High walk\nEq. 5"),
            "rsa:2": (2, 1, "2. Belly walk\nEq. 5"),
            "rsa:3": (2, 2, "3. Coordination\nEq. 11"),
            "rsa:4": (2, 3, "4. Cooperation\nEq. 11"),
            "score": (3, 1.5, "Clip to the box\nand evaluate"),
            "keep": (3, 4, "Keep the moves\nthat helped"),
            "done": (1, 4, "T iterations done?"),
            "end": (0, 4, "Return the best\nposition seen"),
        },
        "start when, score keep, keep done, done when no, done end yes, "
        + ", ".join(f"when rsa:{n}, rsa:{n} score" for n in range(1, 5)),
    ),
    "aco-rsa": (
        {
            "start": (0, 0.5, "Evaluate random\npositions;\nants go first"),
            "who": (1, 0.5, "Whose turn?"),
            "aco": (2, 0, "Ants move\nEq. 1-3"),
            "rsa": (2, 1, "Reptiles move\nEq. 5-11"),
            "score": (3, 0.5, "Evaluate; keep the\nmoves that helped\nEq. 12-14"),
            "fell": (3, 2.8, "Did the best\nfitness fall?"),
            "stay": (2, 2.3, "Keep the turn"),
            "swap": (2, 3.3, "Hand over; incoming\nants lay pheromone"),
            "done": (1, 2.8, "T iterations done?"),
            "end": (0, 2.8, "Return the best\nsubset seen"),
        },
        "start who, who aco, who rsa, aco score, rsa score, score fell, fell stay yes, "
        "fell swap no, stay done, swap done, done who no, done end yes",
    ),
    "hrlr-vs": (
        {
            "table": (0, 0.75, "Training\nset"),
            "scores": (0.9, 0, "Each feature against churn:\ngain, gain ratio, chi-square"),
            "pairs": (0.9, 1.5, "Each pair of features:\ndistance, Pearson, cosine"),
            "hrlr-vs:1": (2, 0, "Energy: relevance\nFunction 1"),
            "hrlr-vs:2": (2, 1.5, "Energy: redundancy\nFunction 2"),
            "merit": (2.8, 0.75, "Merit\nEq. 2.14"),
            "search": (3.5, 0.75, "Search for the\nbest subset"),
        },
        "table scores, table pairs, scores hrlr-vs:1, pairs hrlr-vs:2, hrlr-vs:1 merit, "
        "hrlr-vs:2 merit, merit search",
    ),
}


def plot_flow_chart(method: str) -> Axes:
    """Draw a method's chart. Questions are white, and an algorithm's own moves have its colour."""
    boxes, arrows = CHARTS[method]
    width, height = max(x for x, _, _ in boxes.values()), max(y for _, y, _ in boxes.values())
    ax = plt.subplots(figsize=(2.2 * (width + 1), 0.65 * (height + 1.2)))[1]
    ax.set(xlim=(-0.5, width + 0.5), ylim=(height + 0.6, -0.6))
    ax.set_axis_off()
    artists = {}
    for name, (x, y, text) in boxes.items():
        colour = COLOURS.get(name.split(":")[0], "white" if text.endswith("?") else "0.7")
        box_style = {"boxstyle": "round,pad=0.45", "fc": to_rgba(colour, 0.3), "ec": "0.4"}
        artists[name] = ax.text(x, y, text, ha="center", va="center", size=9.5, bbox=box_style)
    for tail, head, *label in map(str.split, arrows.split(",")):
        (x0, y0, _), (x1, y1, _) = boxes[tail], boxes[head]
        end_patches = {
            "patchA": artists[tail].get_bbox_patch(),
            "patchB": artists[head].get_bbox_patch(),
        }
        ax.annotate(
            "", (x1, y1), (x0, y0), arrowprops={"arrowstyle": "-|>", "color": "0.3"} | end_patches
        )
        if label:
            middle, offset = ((x0 + x1) / 2, (y0 + y1) / 2), (12, -3) if x0 == x1 else (0, 6)
            ax.annotate(label[0], middle, offset, textcoords="offset points", ha="center", size=9)
    return ax
