"""Experiments, and the runs, histories and snapshots computed from them."""
