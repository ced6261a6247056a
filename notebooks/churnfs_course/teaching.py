"""Display helpers for lessons: source code, sliders and animations."""

import inspect
import io
import re
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterable, Sequence
from itertools import product
from textwrap import dedent
from typing import Any, NamedTuple

from IPython.display import Markdown, display
from IPython.utils.capture import capture_output
from jinja2 import Template
from PIL import Image

SLIDERS_NOTE = "To get the sliders, choose Run All Cells in JupyterLab's Run menu."
# Every frame is pre-rendered, so that a saved notebook's sliders work without a kernel.
SLIDERS_TEMPLATE = Template(
    """<div oninput="
      let shown = 0;
      for (const slider of this.querySelectorAll('input')) {
        shown = shown * (+slider.max + 1) + +slider.value;
        [...slider.nextElementSibling.children].forEach((s, i) => s.hidden = i != slider.value);
      }
      this.querySelectorAll('section').forEach((frame, i) => frame.hidden = i != shown)">
    {% for name, values in controls.items() %}
      <div><label><code>{{ name }}</code>
      <input type="range" min="0" max="{{ values | length - 1 }}" value="0">
      <span>{% for value in values %}<b {{ "" if loop.first else "hidden" }}>{{ value }}</b>
      {% endfor %}</span></label></div>
    {% endfor %}
    {% for frame in frames %}
      <section {{ "" if loop.first else "hidden" }}>
      <img src="data:image/png;base64,{{ frame.png }}" alt="The figure for these settings">
      <pre>{{ frame.stdout }}</pre></section>
    {% endfor %}
    </div>""",
    autoescape=True,
)


def show_source(*functions: Any) -> Markdown:
    """Return the source code of `functions` as a Markdown code block."""
    code = "\n\n".join(_get_abridged_source(function) for function in functions)
    return Markdown(f"```python\n{code}```")


def _get_abridged_source(function: Any) -> str:
    """Return the source of `function` without its docstring's numpydoc sections."""
    code = dedent(inspect.getsource(function))
    code = re.sub(r'\n\n +Parameters\n +-+\n.*?(\n +""")', r"\1", code, count=1, flags=re.DOTALL)
    return re.sub(r'(""".*)\n +"""', r'\1"""', code, count=1)


class Frame(NamedTuple):
    png: str  # in base 64
    description: str
    stdout: str


def _capture_frame(draw: Callable[..., None], *arguments: Any, **settings: Any) -> Frame:
    with capture_output(stderr=False) as captured:
        draw(*arguments, **settings)
    figure = captured.outputs[-1].data
    png = figure["image/png"]
    png = png if isinstance(png, str) else b64encode(png).decode()
    return Frame(png, figure["text/plain"], captured.stdout)


def show_sliders(draw: Callable[..., None], **controls: Sequence[Any]) -> None:
    """Show a slider for each argument of `draw`, which ends its figure with `plt.show()`.

    Each control lists that argument's values. Every combination is drawn, so keep them few.
    """
    combinations = (dict(zip(controls, row, strict=True)) for row in product(*controls.values()))
    frames = [_capture_frame(draw, **settings) for settings in combinations]
    html = SLIDERS_TEMPLATE.render(controls=controls, frames=frames)
    display({"text/html": html, "text/plain": SLIDERS_NOTE}, raw=True)


def show_animation(draw: Callable[[Any], None], steps: Iterable[Any], seconds: float = 0.5) -> None:
    """Play `draw(step)` as a GIF. A viewer that cannot play it shows the last frame."""
    frames = [_capture_frame(draw, step) for step in steps]
    first_image, *other_images = (
        Image.open(io.BytesIO(b64decode(f.png))).convert("RGB") for f in frames
    )
    other_images = [image.resize(first_image.size) for image in other_images]
    gif = io.BytesIO()
    first_image.save(
        gif, "GIF", save_all=True, append_images=other_images, duration=1000 * seconds, loop=0
    )
    data_uri = f"data:image/gif;base64,{b64encode(gif.getvalue()).decode()}"
    mime_bundle = {
        "text/html": f'<img src="{data_uri}" alt="An animation of the figure">',
        "image/png": frames[-1].png,
        "text/plain": frames[-1].description,
    }
    display(mime_bundle, raw=True)
