from edsgym._core.grid.layout cimport Sprite, World


cdef bint make_room(World* world, size_t size) noexcept nogil
cdef Sprite* spawn(World* world, int kind, int x, int y, bint forced) noexcept nogil
cdef void start_timer(World* world, int rule, int due) noexcept nogil
cdef void remove(World* world, Sprite* sprite) noexcept nogil
cdef void kill(World* world, Sprite* sprite) noexcept nogil
cdef void admit_newborns(World* world) noexcept nogil
cdef void sweep(World* world) noexcept nogil


cdef inline Sprite* newborn(const World* world, int index) noexcept nogil:
    return <Sprite*>(world.nursery.data + <size_t>index * world.stride)


cdef inline int record_count(const World* world) noexcept nogil:
    return world.herds[world.tables.kind_count + 1].start


cdef inline size_t state_size(const World* world) noexcept nogil:
    return world.tables.records_at + <size_t>record_count(world) * world.stride


cdef inline void admit(World* world) noexcept nogil:
    """Move newborns into the state. Pointers to records do not survive this."""
    if world.newborn_count:
        admit_newborns(world)
