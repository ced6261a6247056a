"""Scatter plots of customers, and of the nearest neighbours of a query point."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Circle

# The shapes differ as well as the colours, so that the classes are distinct in greyscale.
CLASSES = [("stayed", "#0072B2", "o"), ("churned", "#D55E00", "^")]
NEIGHBOURHOOD_COLOUR = "#E8E8E8"


def _draw_customers(ax: Axes, customers: pd.DataFrame, churned: np.ndarray, size: float) -> None:
    for label, (name, colour, marker) in enumerate(CLASSES):
        x, y = customers[churned == label].to_numpy().T
        ax.scatter(x, y, size, colour, marker=marker, label=name, linewidths=0, zorder=3)
    ax.set(xlabel=customers.columns[0], ylabel=customers.columns[1], aspect="equal")


def plot_votes(
    customers: pd.DataFrame, churned: np.ndarray, query: pd.Series, voters: dict[str, pd.Index]
) -> None:
    """Plot the neighbours of `query`, for a table of two features.

    `voters` has two titled lists of rows: the neighbours in both features, then in the first alone.
    """
    figure, axes = plt.subplots(1, 2, figsize=(8, 4.5), sharex=True, sharey=True)
    for ax, (title, rows) in zip(axes, voters.items(), strict=True):
        _draw_customers(ax, customers, churned, 40)
        ax.scatter(*query, 220, "black", marker="*", label="new customer", zorder=4)
        nearest = customers.loc[rows]
        ax.scatter(*nearest.to_numpy().T, 190, "none", edgecolors="black", label="voter", zorder=4)
        churn_votes = int(churned[rows].sum())
        ax.set_title(f"{title}\n{churn_votes} of {len(rows)} vote for churn")
        ax.label_outer()

    offsets_2d, offsets_1d = (customers.loc[rows] - query for rows in voters.values())
    radius = np.linalg.norm(offsets_2d, axis=1).max()
    x, y = query
    axes[0].add_patch(Circle((x, y), radius, color=NEIGHBOURHOOD_COLOUR, zorder=0))
    half_width = offsets_1d.iloc[:, 0].abs().max()
    axes[1].axvspan(x - half_width, x + half_width, color=NEIGHBOURHOOD_COLOUR, zorder=0)
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=4)


def plot_interaction(customers: pd.DataFrame, churned: np.ndarray) -> None:
    """Draw the two classes in each of two features alone, and then in both together."""
    figure, (*marginal_axes, joint_ax) = plt.subplots(1, 3, figsize=(8.5, 3.3))
    for ax, (feature, values) in zip(marginal_axes, customers.items(), strict=True):
        bins = np.linspace(values.min(), values.max(), 9)
        for label, (_, colour, _) in enumerate(CLASSES):
            ax.hist(values[churned == label], bins, color=colour, histtype="step", linewidth=2)
        ax.set(xlabel=feature, ylabel="customers", title=f"{feature} alone")
    _draw_customers(joint_ax, customers, churned, 12)
    joint_ax.set_title("both together")
    figure.legend(loc="outside lower center", ncols=2, markerscale=2)
