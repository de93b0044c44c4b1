"""The actions that a player's avatar has."""

from cpython.number cimport PyIndex_Check, PyNumber_Index
from libc.string cimport memcpy

from edsgym._core.grid.layout cimport ACTION_COUNT, NIL, NONE, Sprite, World
from edsgym._core.grid.sprites cimport kind_of, record


cdef struct Menu:
    int count
    int actions[ACTION_COUNT]


cdef Menu MENUS[64]  # for each set of actions, as bits
for bits in range(64):
    for number in range(ACTION_COUNT):
        MENUS[bits].actions[MENUS[bits].count] = number
        MENUS[bits].count += (bits >> number) & 1


cdef inline Sprite* avatar_of(const World* world, int player) noexcept nogil:
    cdef int index = world.head.players[player].avatar
    return NULL if index == NONE else record(world, index)


cdef inline int list_actions(const World* world, int player, int* actions) noexcept nogil:
    cdef int offered = 1 << NIL, avatar = world.head.players[player].avatar
    if avatar != NONE:
        offered = world.tables.actions or kind_of(world, record(world, avatar)).actions
    memcpy(actions, MENUS[offered].actions, sizeof(MENUS[offered].actions))
    return MENUS[offered].count


cdef int action_number(action) except -1:
    if not PyIndex_Check(action):
        raise TypeError(f"an action is a vgdl.Action or its number, not {action!r}")
    number = PyNumber_Index(action)
    if not 0 <= number < ACTION_COUNT:
        raise ValueError(f"actions are numbered from 0 to {ACTION_COUNT - 1}, not {number}")
    return number
