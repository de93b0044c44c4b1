from cpython.ref cimport PyObject

from edsgym._core.buffer cimport Buffer
from edsgym._core.model cimport Model


cdef class Shelf:
    cdef list models
    cdef Buffer slots  # the same models, for use without the GIL
    cdef int count

    cdef int extend(self, int slot, Model like) except -1

    cdef inline int put(self, int slot, Model state) except -1 nogil:
        if slot >= self.count:
            with gil:
                self.extend(slot, state)
        return (<Model>(<PyObject**>self.slots.data)[slot]).load(state)

    cdef inline int get(self, int slot, Model state) except -1 nogil:
        return state.load(<Model>(<PyObject**>self.slots.data)[slot])
