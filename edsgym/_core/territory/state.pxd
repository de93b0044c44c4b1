from edsgym._core.territory.board cimport Board
from edsgym._core.territory.layout cimport Orders, World


cdef class State:
    cdef readonly Board board
    cdef World world
    cdef State twin(self)
    cdef State view(self, int player)
    cdef int player_number(self, object player) except -1
    cdef int slot_number(self, int player, object slot) except -1
    cdef object action_of(self, int player, const Orders* orders)
    cdef object checked(self, object actions, tuple shape)
