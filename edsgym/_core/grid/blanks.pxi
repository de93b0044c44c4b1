"""New NumPy arrays from its C interface, in half the time that a call of `empty` takes.

A small batch's step makes twelve. The function is found in NumPy's table, as pybind11 finds it,
so that the build needs none of NumPy's headers.
"""

cimport cython
from cpython.pycapsule cimport PyCapsule_GetPointer
from cpython.ref cimport Py_INCREF

from edsgym._core.arrays cimport data_of

import sys

from numpy import dtype as dtype_of, empty, ndarray


cdef extern from *:
    """
    typedef struct { PyObject_HEAD char* data; } ArrayHead;
    """
    ctypedef struct ArrayHead:  # the start of PyArrayObject_fields
        char* data


ctypedef object (*NewFromDescr)(
    object cls, object dtype, int dimensions, const Py_ssize_t* shape, void* strides, void* data,
    int flags, void* base,
)


cdef NewFromDescr find_constructor() except? NULL:
    """NULL unless NumPy has the binary interface of its versions 1 and 2."""
    cdef void** table
    for name in ("numpy._core._multiarray_umath", "numpy.core._multiarray_umath"):
        if name in sys.modules:
            table = <void**>PyCapsule_GetPointer(sys.modules[name]._ARRAY_API, NULL)
            if (<unsigned (*)() noexcept>table[0])() >> 24 <= 2:
                return <NewFromDescr>table[94]
    return NULL


cdef NewFromDescr NEW_FROM_DESCR = find_constructor()


@cython.final
cdef class Blank:
    """Blank(shape, dtype, name=None)\n--\n
    Makes arrays of one shape and type. `name` is their key, if they are a part of a dict.
    """

    cdef object name, dtype
    cdef tuple shape
    cdef Py_ssize_t[4] sides
    cdef Py_ssize_t size  # in bytes

    def __cinit__(self, shape, dtype, name=None):
        self.name, self.shape, self.dtype = name, tuple(shape), dtype_of(dtype)
        size = self.dtype.itemsize
        for index, side in enumerate(self.shape):
            self.sides[range(4).index(index)], size = side, size * int(side)
        self.size = size

    cdef inline object new(self, char** data):
        """`data` gets its memory, which holds anything."""
        if NEW_FROM_DESCR == NULL:
            array = empty(self.shape, self.dtype)
            data[0] = <char*>data_of(array)
            return array
        Py_INCREF(self.dtype)  # which the array takes
        array = NEW_FROM_DESCR(
            ndarray, self.dtype, len(self.shape), self.sides, NULL, NULL, 0, NULL
        )
        data[0] = (<ArrayHead*>array).data
        return array


cdef object new_arrays(list blanks, char** places):
    """An array, or a dict of two. `places` gets the memory of each, or of the one twice."""
    cdef Blank first = blanks[0]
    array = first.new(&places[0])
    if first.name is None:
        places[1] = places[0]
        return array
    return {first.name: array, (<Blank>blanks[1]).name: (<Blank>blanks[1]).new(&places[1])}
