"""Standard input, a batch of lines at a time."""

import codecs
import os
import sys
from collections.abc import Iterator

_READ_BYTES = 1 << 16
_LONGEST_LINE = 1 << 16
"""In characters, and past every limit on a sentence or a meaning. The rest of a longer line is not kept."""


def line_batches() -> Iterator[list[str]]:
    """Yield the lines that have arrived: one as it is typed, or thousands from a file."""
    decoder = codecs.getincrementaldecoder("utf-8-sig")("replace")
    unfinished = ""
    while data := os.read(sys.stdin.fileno(), _READ_BYTES):
        *lines, unfinished = (unfinished + decoder.decode(data)).split("\n")
        unfinished = unfinished[:_LONGEST_LINE]
        if lines:
            yield [line.removesuffix("\r") for line in lines]
    if last := unfinished + decoder.decode(b"", final=True):
        yield [last.removesuffix("\r")]
