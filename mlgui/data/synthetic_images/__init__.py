"""Synthetic images of text and of pedestrians, for photo OCR.

Saved files store only a seed, so the random draws here and their order must not change.
"""
