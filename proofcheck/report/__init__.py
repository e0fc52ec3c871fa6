"""The JSON record of a run, and its views: a web page, Markdown and plain text."""
