"""Compares large observations, which NumPy would first turn into an array of truths."""

from cpython.buffer cimport PyBUF_C_CONTIGUOUS, PyBuffer_Release, PyObject_GetBuffer
from libc.string cimport memcmp, memset


def same_bytes(one, other):
    """Whether two arrays are both contiguous, and hold the same bytes."""
    cdef Py_buffer first, second
    memset(&first, 0, sizeof(first))  # so that it can be released if it was never taken
    memset(&second, 0, sizeof(second))
    try:
        PyObject_GetBuffer(one, &first, PyBUF_C_CONTIGUOUS)
        PyObject_GetBuffer(other, &second, PyBUF_C_CONTIGUOUS)
        return first.len == second.len and memcmp(first.buf, second.buf, first.len) == 0
    except (BufferError, ValueError):
        return False
    finally:
        PyBuffer_Release(&first)
        PyBuffer_Release(&second)
