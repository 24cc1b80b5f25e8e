"""All that an output file says, for tests that look for a word in it."""

import re
import zipfile
import zlib
from base64 import b64decode


def readable(path):
    """Compressed parts are inflated. A page's program and columns are left out, since they hold any short word."""
    if path.suffix in (".xlsx", ".docx"):
        with zipfile.ZipFile(path) as parts:
            return b"".join(parts.read(name) for name in parts.namelist() if name.endswith(".xml")).decode()
    text = path.read_text("utf-8")
    if path.suffix != ".html":
        return text
    text = re.sub(r'<script>.*?</script>|"(packed|sets)":"[^"]*"|\'sha256-[^\']*\'', "", text, flags=re.S)
    return re.sub(r'(?<=id="block-)\d+">([^<]*)', lambda block: zlib.decompress(b64decode(block[1])).decode(), text)
