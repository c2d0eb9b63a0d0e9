"""The main window, with its navigation and dialogs."""
