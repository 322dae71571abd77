"""The command line. It is never vendored."""
