"""These are not tests. Without this, pytest would import them in search of examples."""

collect_ignore_glob = ["*.py"]
