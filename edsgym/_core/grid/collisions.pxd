from edsgym._core.grid.layout cimport World


cdef void run_pending_rules(World* world) noexcept nogil
