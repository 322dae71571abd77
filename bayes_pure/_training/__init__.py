"""Training, and judging: holding examples out, reports, tuning and calibrating."""
