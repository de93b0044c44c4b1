"""Numbered slots in which a search keeps states of one game."""

from cpython.ref cimport PyObject
from libc.stdlib cimport free

from edsgym._core.buffer cimport Buffer, require
from edsgym._core.model cimport Model


cdef class StatePool:
    """Copies states into slots and out of them, without the GIL once a slot exists."""

    cdef list models
    cdef Buffer slots  # the same models, for use without the GIL
    cdef int count

    cdef inline int put(self, int slot, Model state) except -1 nogil:
        if slot >= self.count:
            with gil:
                self.extend(slot, state)
        return (<Model>(<PyObject**>self.slots.data)[slot]).load(state)

    cdef inline int get(self, int slot, Model state) except -1 nogil:
        return state.load(<Model>(<PyObject**>self.slots.data)[slot])

    def __cinit__(self):
        self.models = []

    def __dealloc__(self):
        free(self.slots.data)

    cdef int extend(self, int slot, Model like) except -1:
        require(&self.slots, (slot + 1) * sizeof(PyObject*))
        while self.count <= slot:
            model = like.clone()
            self.models.append(model)
            (<PyObject**>self.slots.data)[self.count] = <PyObject*>model
            self.count += 1
        return 0
