"""What every layer may use: arrays, messages, limits, bundled files and background jobs. It imports no Qt."""
