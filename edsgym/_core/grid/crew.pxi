"""Sharing the games of a batch among threads, which wait for the next step without sleeping.

To wake a thread takes about as long as its share of a step. So helpers watch for work for a while,
and the caller takes over the share of any that comes late, or never.
"""

from libc.stdint cimport int32_t
from libc.stdlib cimport calloc, free


cdef extern from *:
    """
    #ifdef _MSC_VER
    #include <intrin.h>
    #ifdef _M_X64  /* where a volatile read acquires, and leaves the cache line shared */
    #define atomic_get(at) (*(volatile long*)(at))
    #else
    #define atomic_get(at) _InterlockedOr((volatile long*)(at), 0)
    #endif
    #define atomic_set(at, value) ((void)_InterlockedExchange((volatile long*)(at), value))
    #define atomic_add(at, value) _InterlockedExchangeAdd((volatile long*)(at), value)
    #else
    #define atomic_get(at) __atomic_load_n(at, __ATOMIC_ACQUIRE)
    #define atomic_set(at, value) __atomic_store_n(at, value, __ATOMIC_RELEASE)
    #define atomic_add(at, value) __atomic_fetch_add(at, value, __ATOMIC_ACQ_REL)
    #endif
    #ifdef _WIN32
    __declspec(dllimport) int __stdcall SwitchToThread(void);
    #define give_way() ((void)SwitchToThread())
    #else
    #include <sched.h>
    #define give_way() ((void)sched_yield())
    #endif
    """
    int32_t atomic_get(int32_t* at) noexcept nogil
    void atomic_set(int32_t* at, int32_t value) noexcept nogil
    int32_t atomic_add(int32_t* at, int32_t value) noexcept nogil  # returns what it held
    void give_way() noexcept nogil


cdef enum:
    HANDFUL = 8  # games that a thread takes at a time
    LOOKS = 1000  # before a waiting thread offers its core to another
    WAITS = 200  # of so many looks, about 0.2 ms, before a helper goes to sleep


# Returns -1 with an exception set.
ctypedef int (*Work)(void* context, int first, int last) noexcept nogil


cdef struct Share:  # a thread's own games, which stay in its cache from step to step
    int32_t cursor, first, last
    char apart[116]  # from the next share's cache line


cdef int reraise() except -1:
    return -1


cdef class Crew:
    """The helpers hold only this, and so do not keep a batch alive."""

    cdef Share* shares  # and one more, whose cursor counts the games that are done
    cdef int threads, count
    cdef Work work
    cdef void* context
    cdef object error

    def __cinit__(self, int count, int threads):
        cdef int thread
        if not 1 <= threads <= count <= 2**20:
            raise ValueError(f"{threads} threads cannot share {count} games")
        self.count, self.threads = count, threads
        self.shares = <Share*>calloc(threads + 1, sizeof(Share))
        if self.shares == NULL:
            raise MemoryError
        for thread in range(threads):
            self.shares[thread].first = <long long>count * thread // threads
            self.shares[thread].last = <long long>count * (thread + 1) // threads
            self.shares[thread].cursor = self.shares[thread].last

    def __dealloc__(self):
        free(self.shares)

    cdef void begin(self, Work work, void* context) noexcept:
        """Let the helpers start. The caller must then `finish`, whatever happens."""
        cdef int thread
        self.work, self.context, self.error = work, context, None
        atomic_set(&self.shares[self.threads].cursor, 0)
        for thread in range(self.threads - 1, -1, -1):
            atomic_set(&self.shares[thread].cursor, self.shares[thread].first)

    cdef int finish(self) except -1:
        cdef unsigned looks = 0
        with nogil:
            self.take_part(0)
            while atomic_get(&self.shares[self.threads].cursor) < self.count:
                looks += 1
                if looks % LOOKS == 0:
                    give_way()
        if self.error is not None:
            try:
                raise self.error
            finally:
                self.error = None
        return 0

    def assist(self, int thread):
        """Take part in steps as that thread, until none has come for a while."""
        cdef Share* own = &self.shares[range(self.threads).index(thread)]
        cdef int looks = 0
        with nogil:
            while looks < LOOKS * WAITS:
                looks += 1
                if atomic_get(&own.cursor) < own.last:
                    self.take_part(thread)
                    looks = 0
                elif looks % LOOKS == 0:
                    give_way()

    cdef void take_part(self, int thread) noexcept nogil:
        """Work through the thread's own share, and then through what is left of the others."""
        cdef Share* share
        cdef int turn, first, last, done = 0
        cdef int handful = HANDFUL if self.threads > 1 else self.count
        for turn in range(self.threads):
            share = &self.shares[(thread + turn) % self.threads]
            while atomic_get(&share.cursor) < share.last:
                first = atomic_add(&share.cursor, handful)
                last = min(first + handful, share.last)
                if first < last:
                    done += last - first
                    if self.work(self.context, first, last) < 0:
                        self.keep_error()
        if done:
            atomic_add(&self.shares[self.threads].cursor, done)

    cdef void keep_error(self) noexcept with gil:
        try:
            reraise()
        except BaseException as error:
            if self.error is None:
                self.error = error
