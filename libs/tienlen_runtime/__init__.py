"""What every service shares: settings, logs, metrics, errors and serving."""
