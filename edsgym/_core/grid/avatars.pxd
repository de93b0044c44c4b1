from edsgym._core.grid.layout cimport Kind, Sprite, World

cdef dict TURNS

cdef void walk_facing(World* world, const Kind* kind, Sprite* avatar, int count) noexcept nogil
cdef void shoot(World* world, const Kind* kind, Sprite* avatar, double x, double y) noexcept nogil
cdef void shoot_ahead(World* world, const Kind* kind, Sprite* avatar) noexcept nogil
