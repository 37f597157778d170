"""Turns Markdown pages into tested, executed pages. Only `hook` knows about MkDocs."""
