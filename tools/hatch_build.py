"""Package the notebooks that notebooks/contents.txt lists, and no others.

A working tree may contain a copy of a notebook with private customer data in its outputs.
"""

from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class NotebookBuildHook(BuildHookInterface):
    def initialize(self, version, build_data):
        if version == "editable":
            return
        source = Path(self.root, "notebooks")
        target_directory = "churnfs/notebooks" if self.target_name == "wheel" else "notebooks"
        names = (source / "contents.txt").read_text("utf-8").split()
        for name in ["contents.txt", *names]:
            build_data["force_include"][str(source / name)] = f"{target_directory}/{name}"
