"""Memory that grows on demand and is then reused, so that the steady state allocates nothing."""

from libc.stdlib cimport realloc


cdef struct Buffer:
    char* data
    size_t capacity


cdef inline bint reserve(Buffer* buffer, size_t size) noexcept nogil:
    """Make room for `size` bytes, keeping the contents. False if memory ran out."""
    if size <= buffer.capacity:
        return True
    size += size // 2 + 64
    cdef char* data = <char*>realloc(buffer.data, size)
    if data == NULL:
        return False
    buffer.data, buffer.capacity = data, size
    return True


cdef inline int require(Buffer* buffer, size_t size) except -1 nogil:
    if not reserve(buffer, size):
        with gil:
            raise MemoryError
    return 0
