"""How far a file may unfold, since a small one can hold a great deal."""

MAX_XML_BYTES = 200_000_000  # A part counts each time it is read, and so do the parts of a file within.
MAX_UNPACKED_BYTES = 1_000_000_000
MAX_PARTS = 50_000
MAX_NESTING = 5  # files within files
MAX_TEXT = 100_000_000  # characters, which merged and repeated cells can make many more than the file has
MAX_DEPTH = 256  # elements within elements; the XML parser's own limit
MAX_CELLS = 10_000_000
MAX_ATTACHMENTS = 100

TOO_DEEP = f"its markup is nested too deeply: the limit is {MAX_DEPTH} levels"
TOO_NESTED = f"it has files within files, over the limit of {MAX_NESTING} levels"
TOO_MUCH_TEXT = f"it is too large when unpacked: over the limit of {MAX_TEXT // 10**6} million characters"
TOO_MANY_CELLS = f"it is too large when unpacked: over the limit of {MAX_CELLS // 10**6} million cells"
