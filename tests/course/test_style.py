import pytest
from matplotlib.figure import Figure

from churnfs_course.style import describe_figure


@pytest.mark.parametrize("kind", ["plot", "scatter", "bar", "barh", "fill_between", "imshow"])
def test_figure_description_depends_on_plotted_data(kind):
    def describe_plot(values):
        ax = Figure().subplots()
        ax.imshow([values]) if kind == "imshow" else getattr(ax, kind)([0, 1, 2], values)
        return describe_figure(ax.figure)

    assert describe_plot([1, 2, 3]) == describe_plot([1, 2, 3])
    assert len({describe_plot(values) for values in ([1, 2, 3], [1, 2, 3.05], [2, 1, 3])}) == 3
