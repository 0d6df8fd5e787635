"""Equal rows of integer columns, found by sorting. Importing this file loads NumPy."""

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.int64]


def classes(*columns: Indices) -> tuple[Indices, Indices]:
    """One row of each class of equal rows, in ascending order, and the class of every row. No entry is negative."""
    count = len(columns[0])
    bits = count.bit_length()
    key, span = columns[0].astype(np.int64, copy=False), int(columns[0].max(initial=0)) + 1
    for column in columns[1:]:
        base = int(column.max(initial=0)) + 1
        if (span * base).bit_length() + bits > 63:
            first, key = classes(key)
            span = len(first)
            if (span * base).bit_length() + bits > 63:
                _, first, key = np.unique(np.stack(columns, 1), axis=0, return_index=True, return_inverse=True)
                return first, key
        key, span = key * base + column, span * base
    # Sorting keys that carry their row is several times faster than argsort.
    packed = key << bits | np.arange(count)
    packed.sort()
    rows = packed & (1 << bits) - 1
    packed >>= bits
    fresh = np.ones(count, dtype=bool)
    np.not_equal(packed[1:], packed[:-1], out=fresh[1:])
    labels = np.empty(count, dtype=np.int64)
    labels[rows] = np.cumsum(fresh) - 1
    return rows[fresh], labels
