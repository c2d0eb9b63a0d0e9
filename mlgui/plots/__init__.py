"""Plots, and the marks that views draw on them. The only code that imports pyqtgraph."""
