"""An answer as terminal text, Markdown, HTML and JSON."""
