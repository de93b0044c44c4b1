"""A priority queue of 64-bit words, least first. A word holds a priority above its payload."""

from libc.stdint cimport uint64_t

from edsgym._core.buffer cimport Buffer, require


cdef struct Heap:
    Buffer memory
    size_t count


cdef inline int push(Heap* heap, uint64_t word) except -1 nogil:
    require(&heap.memory, (heap.count + 1) * sizeof(uint64_t))
    cdef uint64_t* words = <uint64_t*>heap.memory.data
    cdef size_t index = heap.count
    heap.count += 1
    while index and words[(index - 1) // 2] > word:
        words[index] = words[(index - 1) // 2]
        index = (index - 1) // 2
    words[index] = word
    return 0


cdef inline uint64_t pop(Heap* heap) noexcept nogil:
    """Remove and return the least word. The heap must not be empty."""
    cdef uint64_t* words = <uint64_t*>heap.memory.data
    heap.count -= 1
    cdef uint64_t least = words[0], last = words[heap.count]
    cdef size_t index = 0, child = 1
    while child < heap.count:
        child += words[child + 1] < words[child]  # past the end lies `last`, which stops the loop
        if words[child] >= last:
            break
        words[index] = words[child]
        index, child = child, 2 * child + 1
    words[index] = last
    return least
