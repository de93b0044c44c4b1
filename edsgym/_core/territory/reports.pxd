from edsgym._core.territory.layout cimport World


cdef str kind_name(int kind)
cdef object player_record(const World* world, int player)
cdef tuple army_records(const World* world)
cdef dict cell_records(const World* world)
cdef bint sound(const World* world) noexcept
