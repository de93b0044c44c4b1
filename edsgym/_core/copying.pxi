"""`copy.deepcopy`, several times faster. Saved opponents and worlds in Python wait on it."""

from cpython.long cimport PyLong_FromVoidPtr
from cpython.object cimport PyObject
from libc.string cimport memcpy

import copy
import copyreg
import random
import types
import weakref

import numpy as np


cdef enum:
    DEEPEST = 100  # beyond which Python goes on, as it cannot overflow the C stack
    TWISTER_SIZE = 625 * 4  # bytes: a Mersenne Twister's words, and its place among them

cdef frozenset IMMUTABLE = frozenset({
    type(None), bool, int, float, complex, str, bytes, range, type, property, weakref.ref,
    types.FunctionType, types.BuiltinFunctionType, types.CodeType,
    *set(np.sctypeDict.values()) - {np.void, np.object_},
})
cdef object Twister = random.Random, PCG64 = np.random.PCG64, DType = np.dtype
cdef object Method = types.MethodType
cdef dict REDUCERS = copyreg.dispatch_table
cdef object MISSING = object()

# CPython's generator holds nothing else, so it can be copied as bytes and not as 625 integers.
cdef bint twister_is_flat = (
    Twister.__base__.__basicsize__ - sizeof(PyObject) in (TWISTER_SIZE, TWISTER_SIZE + 4)
)


def deep_copy(thing, dict memo=None):
    """Return what `copy.deepcopy` would, but share dtypes. The two can use one `memo`."""
    if memo is None:
        memo = {}
    return copied(thing, memo, memo.setdefault(id(memo), []), 0)


cdef inline object copied(object thing, dict memo, list originals, int depth):
    return thing if type(thing) in IMMUTABLE else copied_once(thing, memo, originals, depth + 1)


cdef object copied_once(object thing, dict memo, list originals, int depth):
    cls, key = type(thing), PyLong_FromVoidPtr(<void*>thing)
    twin = memo.get(key, MISSING)
    if twin is not MISSING:
        return twin
    if depth > DEEPEST or cls is Method or cls in REDUCERS:
        return copy.deepcopy(thing, memo)
    if cls is list:
        twin = memo[key] = []
        for item in <list>thing:
            (<list>twin).append(copied(item, memo, originals, depth))
    elif cls is dict:
        twin = memo[key] = {}
        for name, item in (<dict>thing).items():
            item = copied(item, memo, originals, depth)
            (<dict>twin)[copied(name, memo, originals, depth)] = item
    elif cls is tuple:
        twin = copied_tuple(thing, memo, originals, depth)
        twin = memo.get(key, twin)  # as one of its items may hold it
    elif cls is Twister and twister_is_flat:
        twin = Twister.__new__(Twister)
        memcpy(<PyObject*>twin + 1, <PyObject*>thing + 1, TWISTER_SIZE)
        twin.gauss_next = thing.gauss_next
    elif cls is PCG64 and hasattr(thing, "seed_seq"):  # its pickle is first seeded by the system
        twin = PCG64(copy.copy(thing.seed_seq))
        twin.state = thing.state
    elif isinstance(thing, (type, DType)):
        return thing
    elif (copier := getattr(thing, "__deepcopy__", None)) is not None:
        twin = copier(memo)
    else:
        twin = rebuilt(thing, key, memo, originals, depth)
    if twin is not thing:
        memo[key] = twin
        originals.append(thing)  # or a temporary object's id could be taken by another
    return twin


cdef tuple copied_tuple(tuple items, dict memo, list originals, int depth):
    cdef Py_ssize_t index
    cdef list twins = [copied(item, memo, originals, depth) for item in items]
    for index in range(len(items)):
        if twins[index] is not items[index]:
            return tuple(twins)
    return items


cdef object rebuilt(object thing, object key, dict memo, list originals, int depth):
    """Copy it by the protocol of `pickle`."""
    recipe = thing.__reduce_ex__(4)
    if isinstance(recipe, str):  # the name of a global
        return thing
    make, arguments, state, items, pairs = recipe + (None,) * max(5 - len(recipe), 0)
    twin = memo[key] = make(*[copied(each, memo, originals, depth) for each in arguments])
    if state is not None:
        state, slots = copied(state, memo, originals, depth), None
        if hasattr(twin, "__setstate__"):
            twin.__setstate__(state)
        else:
            if isinstance(state, tuple) and len(state) == 2:
                state, slots = state
            if state is not None:
                twin.__dict__.update(state)
            for name in slots or ():
                setattr(twin, name, slots[name])
    for item in () if items is None else items:
        twin.append(copied(item, memo, originals, depth))
    for name, item in () if pairs is None else pairs:
        name = copied(name, memo, originals, depth)
        twin[name] = copied(item, memo, originals, depth)
    return twin
