"""An answer as data: its types, its reading order, and what rests on what."""
