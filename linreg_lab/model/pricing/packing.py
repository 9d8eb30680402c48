"""A large model's `whitening` matrix as a short text. Written out, it would take ten megabytes.

The matrix W is upper triangular, and row i is kept as whole multiples of W[i, i] / STEPS. Rounding
each entry by itself would lose the directions in which the training rows hardly vary, which are
the ones that the cautions are about. So the rows are rounded from the last up, each making up for
the errors of those below. Then every entry of W⁻¹ · rounded W is within 1 / (2 · STEPS) of the
identity's, and any leverage is right to about one part in STEPS.
"""

import base64
import zlib

import numpy as np

from linreg_core.arrays import Floats
from linreg_core.reduction import inverse_of
from linreg_lab.model.terms.records import Json, JsonObject, require

STEPS = 1024


def pack(whitening: Floats) -> Json:
    n, diagonal = len(whitening), whitening.diagonal().copy()
    inverse = inverse_of(whitening / diagonal[:, None])  # of the triangle with ones on its diagonal
    multiples = np.eye(n) * STEPS
    for i in reversed(range(n - 1)):
        multiples[i, i + 1 :] = -(inverse[i, i + 1 :] @ multiples[i + 1 :, i + 1 :]).round()
    whole = multiples[np.triu_indices(n, 1)].astype("<i8")
    unsigned = (whole << 1) ^ (whole >> 63)  # 0, −1, 1, −2, … become 0, 1, 2, 3, …
    planes = unsigned.view(np.uint8).reshape(-1, 8).T.tobytes()  # the high bytes are mostly 0
    return {"diagonal": diagonal, "above": base64.b64encode(zlib.compress(planes)).decode()}


def unpack(record: JsonObject, n: int) -> Floats:
    diagonal, size = record.array("diagonal"), 4 * n * (n - 1)
    try:
        packed = base64.b64decode(record.get("above", str))
        planes = zlib.decompressobj().decompress(packed, size + 1)
    except zlib.error as error:
        raise ValueError("the matrix is damaged") from error
    require(len(planes) == size and diagonal.shape == (n,))
    unsigned = np.frombuffer(planes, np.uint8).reshape(8, -1).T.copy().view("<i8").ravel()
    multiples = np.eye(n) * STEPS
    multiples[np.triu_indices(n, 1)] = (unsigned >> 1) ^ -(unsigned & 1)
    return multiples / STEPS * diagonal[:, None]
