"""Exact nearest-neighbour votes, in compiled code. README.md in this directory has the design."""
