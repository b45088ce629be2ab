"""Timings against peers, as ratios from one run."""
