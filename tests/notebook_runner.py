"""Run a notebook under papermill in a subprocess."""

import subprocess
import sys


def run_papermill(notebook, working_directory, *arguments):
    command = [sys.executable, "-m", "papermill", notebook, "out.ipynb", *arguments]
    return subprocess.run(command, cwd=working_directory, capture_output=True, text=True)
