"""Content hashes, from which keys and ids are derived."""

from hashlib import blake2b


def digest(*parts: str, size: int = 16) -> str:
    """`size` bytes in hexadecimal. No part but the last may hold a NUL."""
    return blake2b("\0".join(parts).encode(), digest_size=size).hexdigest()
