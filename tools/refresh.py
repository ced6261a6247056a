"""Run notebooks top to bottom and store their outputs; the same code gives the same bytes.

Usage: python tools/refresh.py [NOTEBOOK ...]; all of them by default. Refreshing a solution also
rewrites the student copy that is made from it.
"""

import copy
import re
import sys
from base64 import b64decode
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from churnfs._utils.resources import list_notebooks
from churnfs_course.teaching import SLIDERS_NOTE

NOTEBOOKS = Path(__file__).resolve().parent.parent / "notebooks"
SOLUTIONS = NOTEBOOKS / "solutions"
README_FIGURE = NOTEBOOKS.parent / "docs" / "figure.png"
SOLUTION_PATTERN = re.compile(
    r"\n( *)# BEGIN SOLUTION\n.*?^ *# END SOLUTION$", re.DOTALL | re.MULTILINE
)
WIDGET_MIME_TYPE = "application/vnd.jupyter.widget-view+json"
CHECK_PATTERN = re.compile(r'\bcheck\(\s*"([\w.]+)"')
NBGRADER_METADATA = {
    "grade": True,
    "locked": True,
    "points": 1,
    "schema_version": 3,
    "solution": False,
}
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def make_placeholder(match):
    indent = match[1]
    return f"\n{indent}...  # your turn" if indent else ""


def make_student_copy(solution):
    """Return a copy of `solution` without cells tagged `solution` and without solution blocks.

    In a function, `...` replaces the block. Elsewhere the preceding line has the placeholder.
    """
    student = copy.deepcopy(solution)
    student.cells = [c for c in student.cells if "solution" not in c.metadata.get("tags", [])]
    for cell in student.cells:
        cell.source = SOLUTION_PATTERN.sub(make_placeholder, cell.source)
        # The student copy is in the parent directory.
        if cell.cell_type == "markdown":
            cell.source = cell.source.replace("](../", "](")
    return student


def make_cell_metadata(cell):
    """Return the tags of `cell`, its nbconvert slide type and any nbgrader metadata."""
    metadata = {}
    if tags := cell.metadata.get("tags"):
        metadata["tags"] = tags
    slide = "slide" if cell.source.startswith("#") and cell.cell_type == "markdown" else "subslide"
    metadata["slideshow"] = {"slide_type": slide}
    if cell.cell_type == "code" and (exercise := CHECK_PATTERN.search(cell.source)):
        metadata["nbgrader"] = NBGRADER_METADATA | {"grade_id": exercise[1].replace(".", "-")}
    return metadata


def execute_and_write(notebook, path):
    options = {"record_timing": False, "coalesce_streams": True, "timeout": 300}
    NotebookClient(
        notebook, kernel_name="python3", resources={"metadata": {"path": path.parent}}, **options
    ).execute()
    notebook.metadata, notebook.nbformat_minor = nbformat.from_dict(METADATA), 5
    for index, cell in enumerate(notebook.cells):
        cell.id = f"cell-{index}"
        cell.metadata = nbformat.from_dict(make_cell_metadata(cell))
        for output in list(cell.get("outputs", [])):
            mime_bundle = output.get("data", {})
            if WIDGET_MIME_TYPE in mime_bundle:  # a progress bar
                cell.outputs.remove(output)
            if mime_bundle.get("text/plain") == SLIDERS_NOTE:  # its frames would treble the file
                del mime_bundle["text/html"]
        if "readme-figure" in cell.metadata.get("tags", []):
            README_FIGURE.write_bytes(b64decode(cell.outputs[0].data["image/png"]))
    nbformat.write(notebook, path)
    print(path.relative_to(NOTEBOOKS))


def refresh_notebook(path):
    source = SOLUTIONS / path.name if (SOLUTIONS / path.name).exists() else path
    notebook = nbformat.read(source, as_version=4)
    execute_and_write(notebook, source)
    if source.parent == SOLUTIONS:
        execute_and_write(make_student_copy(notebook), NOTEBOOKS / path.name)


if __name__ == "__main__":
    for path in sys.argv[1:] or [NOTEBOOKS / name for name in list_notebooks() if "/" not in name]:
        refresh_notebook(Path(path).resolve())
