"""A network's inputs as one vector, for learners other than ours."""

from libc.stdint cimport int32_t
from libc.string cimport memset

from edsgym._core.features cimport Features, free_features
from edsgym._core.model cimport Encoder, Model


cdef inline int write_inputs(Encoder encoder, Model state, int player, float* out) except -1 nogil:
    cdef Features found
    cdef size_t index
    memset(&found, 0, sizeof(Features))
    memset(out, 0, encoder.size * sizeof(float))
    try:
        encoder.encode(state, player, &found)
        for index in range(found.count):
            out[(<int32_t*>found.indices.data)[index]] += (<float*>found.values.data)[index]
    finally:
        free_features(&found)
    return 0
