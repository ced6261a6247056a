"""Where the bundled data and notebooks are."""

from pathlib import Path

# A wheel carries them inside the package; a checkout has them beside it.
_PACKAGE = Path(__file__).parent.parent
_ROOT = _PACKAGE if (_PACKAGE / "data").is_dir() else _PACKAGE.parent
DATA = _ROOT / "data"
NOTEBOOKS = _ROOT / "notebooks"


def list_notebooks() -> list[str]:
    """List the course's notebooks, as paths within `NOTEBOOKS`.

    They are listed by name, so that a copy which holds someone's own work is never passed on.
    """
    return (NOTEBOOKS / "contents.txt").read_text("utf-8").split()
