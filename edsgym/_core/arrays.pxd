"""NumPy arrays without memoryviews, which are slow to pass and to compile."""

from cpython.buffer cimport (
    PyBUF_C_CONTIGUOUS, PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
)
from libc.stdint cimport int64_t


cdef inline void* data_of(object array) except NULL:
    """The memory of a contiguous array, which the caller must keep alive."""
    cdef Py_buffer view
    PyObject_GetBuffer(array, &view, PyBUF_C_CONTIGUOUS)
    cdef void* data = view.buf
    PyBuffer_Release(&view)
    return data


cdef inline void* sized(object array, Py_ssize_t size, bint writable) except NULL:
    """The same, of an array that must have so many bytes."""
    cdef Py_buffer view
    PyObject_GetBuffer(array, &view, PyBUF_C_CONTIGUOUS | PyBUF_WRITABLE * writable)
    cdef void* data = view.buf
    cdef Py_ssize_t found = view.len
    PyBuffer_Release(&view)
    if found != size:
        raise ValueError(f"an array does not fit: it has {found} bytes, and not {size}")
    return data


cdef enum:
    MOST_PARTS = 3


cdef struct Outputs:  # what a batch's step fills, for each environment
    char* observations[MOST_PARTS]
    double* rewards
    double* scores
    int64_t* ticks
    char* over


cdef inline Outputs outputs(tuple arrays, Py_ssize_t count, tuple sizes) except *:
    """`sizes` are the bytes in one observation, or in each part of a dict."""
    cdef Outputs out
    observations, rewards, scores, ticks, over = arrays
    parts = observations.values() if type(observations) is dict else (observations,)
    for index, (part, size) in enumerate(zip(parts, sizes[:MOST_PARTS], strict=True)):
        out.observations[<int>index] = <char*>sized(part, count * size, True)
    out.rewards = <double*>sized(rewards, 8 * count, True)
    out.scores = <double*>sized(scores, 8 * count, True)
    out.ticks, out.over = <int64_t*>sized(ticks, 8 * count, True), <char*>sized(over, count, True)
    return out
