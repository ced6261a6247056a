"""Build a static site of the docs, the stored notebooks and the API; it needs no network.

Usage: python tools/build_site.py [OUTPUT_DIRECTORY]
The default is site/. Requires the `site` extra.
"""

import shutil
import sys
from contextlib import redirect_stdout
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

from sphinx.cmd.build import main as sphinx

import churnfs
from churnfs import cli

ROOT = Path(__file__).resolve().parent.parent
# Jupyter's own copy of MathJax.
MATHJAX = files("nbclassic") / "static" / "components" / "MathJax"
SETTINGS = {
    "project": "churnfs",
    "author": "churnfs contributors",
    "extensions": ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon"],
    "html_theme": "sphinx_book_theme",
    "html_title": "churnfs",
    "html_static_path": ["_static"],
    "html_show_copyright": False,
    "html_theme_options": {"use_download_button": False, "navbar_persistent": []},
    "html_css_files": ["site.css"],
    "mathjax2_config": {
        "HTML-CSS": {"availableFonts": [], "preferredFont": None, "webFont": "STIX-Web"}
    },
    "mathjax_path": "MathJax/MathJax.js?config=TeX-AMS-MML_HTMLorMML-full",
    "myst_update_mathjax": False,
    "myst_enable_extensions": ["dollarmath"],
    "myst_heading_anchors": 3,
    "nb_execution_mode": "off",
    "nb_ipywidgets_js": {},
    "nb_render_markdown_format": "myst",
    "autodoc_default_options": {"exclude-members": "set_fit_request, set_score_request"},
    "autodoc_member_order": "bysource",
    "napoleon_use_param": False,
    "napoleon_use_ivar": True,
}
STYLE = """
span.math { display: inline !important }
div.math { display: block !important }
.dataframe :is(td, th) { padding: .2em .6em }
:is(.cell_input, .highlight-python, .highlight-sh) pre { white-space: pre-wrap }
"""
CONTENTS = {"Notebooks": "notebooks/*", "Manual": "docs/*", "Solutions": "notebooks/solutions/*"}
MODULES = ["search", "fitness", "filters", "study.metrics", "study.statistics"]


def make_api_page():
    def make_directive(kind, name, *options):
        return f".. auto{kind}:: churnfs.{name}\n" + "".join(f"   :{o}\n" for o in options)

    entries = [
        make_directive("class", name, "members:")
        if name[0].isupper()
        else make_directive("function", name)
        for name in churnfs.__all__
    ]
    for module in MODULES:
        title = f"churnfs.{module}"
        entries += [
            f"{title}\n{'-' * len(title)}\n",
            make_directive("module", module, "members:", "no-index:"),
        ]
    return "\n".join(["API\n===\n", *entries])


def build_site(output_directory):
    with TemporaryDirectory() as temporary_directory:
        source = Path(temporary_directory, "source")
        shutil.copytree(ROOT / "docs", source / "docs")
        shutil.copy(ROOT / "CHANGELOG.md", source / "docs")
        with redirect_stdout(None):
            cli.main(["notebooks", str(source / "notebooks")])
        shutil.copytree(MATHJAX, source / "_static" / "MathJax")
        (source / "_static" / "site.css").write_text(STYLE)
        contents = "".join(
            f"\n```{{toctree}}\n:caption: {caption}\n:glob:\n:hidden:\n{pattern}\n```\n"
            for caption, pattern in CONTENTS.items()
        )
        readme = (ROOT / "README.md").read_text("utf-8").replace("(CHANGELOG", "(docs/CHANGELOG")
        (source / "index.md").write_text(readme + contents, "utf-8")
        (source / "docs" / "api.rst").write_text(make_api_page())
        (source / "conf.py").write_text(f"globals().update({SETTINGS!r})\n")
        # myst-nb writes beside the site, so the site is built in the temporary directory.
        built, cache = Path(temporary_directory, "site"), Path(temporary_directory, "cache")
        exit_code = sphinx(["-q", "-W", "-d", str(cache), str(source), str(built)])
        shutil.copytree(built, output_directory, dirs_exist_ok=True)
        return exit_code


if __name__ == "__main__":
    site = Path(sys.argv[1] if sys.argv[1:] else "site").resolve()
    exit_code = build_site(site)
    print(f"Open {site / 'index.html'}")
    sys.exit(exit_code)
