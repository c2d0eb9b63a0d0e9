"""The stages of the photo OCR pipeline, and the pedestrian detector."""
