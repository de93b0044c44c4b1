"""Numbered slots in which a search keeps states of one game."""

cimport cython
from libc.stdlib cimport free

from edsgym._core.buffer cimport require


@cython.auto_pickle(False)
cdef class Shelf:
    def __cinit__(self):
        self.models = []

    def __dealloc__(self):
        free(self.slots.data)

    cdef int extend(self, int slot, Model like) except -1:
        require(&self.slots, (slot + 1) * sizeof(PyObject*))
        while self.count <= slot:
            model = like.twin()
            self.models.append(model)
            (<PyObject**>self.slots.data)[self.count] = <PyObject*>model
            self.count += 1
        return 0
