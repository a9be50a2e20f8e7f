"""An answer as terminal text, Markdown and HTML."""
