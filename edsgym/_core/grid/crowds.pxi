"""The records among which one rule looks for its second sprites.

They are scanned, until that has been done often enough to pay for a hash. The hash keeps sprites
that are alike and in one place as a single pile, so a search does not grow with the pile's height.
"""

from libc.stdint cimport uint32_t
from libc.string cimport memset

from edsgym._core.buffer cimport reserve
from edsgym._core.grid.layout cimport FROM_AVATAR, SECOND_PLAYERS, Selection, Sprite, World
from edsgym._core.grid.neighbours cimport reaches, record_key
from edsgym._core.grid.sprites cimport among, following, record


cdef enum:
    MOST_SCANS = 6
    FEWEST_HASHED = 24


cdef struct Pile:
    int x, y
    int kind, flags  # all that the touch of one of its sprites shows
    int top  # an entry, or 0
    int next  # in its bucket, or 0


cdef struct Crowd:
    int first, count, scans
    Sprite* start
    Sprite* end
    # The hash, where `heads` is not NULL. Piles and entries are numbered from 1. A record has the
    # entry 2 * n + 1 at first, and 2 * n + 2 once it has moved, if it is the crowd's n-th.
    int* heads
    int* below  # for each entry, the next in its pile, or 0
    Pile* piles
    int pile_count
    uint32_t last_bucket


cdef inline void find_crowd(
    const World* world, const Selection* wanted, Crowd* crowd
) noexcept nogil:
    cdef int first = world.herds[wanted.low].start, last = world.herds[wanted.high].start
    crowd.first, crowd.count, crowd.scans, crowd.heads = first, last - first, 0, NULL
    crowd.start, crowd.end = record(world, first), record(world, last)


cdef inline int* head_of(const Crowd* crowd, uint32_t column, uint32_t row) noexcept nogil:
    """Buckets are too few to tell places apart that differ by 2 ** 32, so those may wrap."""
    return &crowd.heads[(column + row * 181) & crowd.last_bucket]


cdef void pile_up(
    const World* world, Crowd* crowd, const Selection* wanted, int entry
) noexcept nogil:
    """Put a record on top of the pile in its place."""
    cdef const Sprite* sprite = record(world, crowd.first + (entry - 1) // 2)
    cdef int shift = world.tables.bucket_shift
    cdef int flags = sprite.flags & (FROM_AVATAR | SECOND_PLAYERS)
    cdef int* link = head_of(crowd, <uint32_t>sprite.x >> shift, <uint32_t>sprite.y >> shift)
    cdef Pile* pile
    if not among(wanted.members, sprite.kind):
        return
    while True:
        if not link[0]:
            link[0] = crowd.pile_count = crowd.pile_count + 1
            crowd.piles[link[0]] = Pile(sprite.x, sprite.y, sprite.kind, flags, 0, 0)
        pile = &crowd.piles[link[0]]
        if pile.x == sprite.x and pile.y == sprite.y:
            if pile.kind == sprite.kind and pile.flags == flags:
                break
        link = &pile.next
    crowd.below[entry], pile.top = pile.top, entry


cdef void muster(World* world, Crowd* crowd, const Selection* wanted) noexcept nogil:
    """Make the hash, with the oldest of each pile on top."""
    cdef size_t size = 256, entries = 2 * crowd.count + 1
    cdef int index
    while size < entries and size < 1 << 20:
        size *= 2
    if not reserve(&world.buckets, (size + entries) * sizeof(int) + entries * sizeof(Pile)):
        return
    crowd.heads = <int*>memset(world.buckets.data, 0, size * sizeof(int))
    crowd.below, crowd.piles = crowd.heads + size, <Pile*>(crowd.heads + size + entries)
    crowd.pile_count, crowd.last_bucket = 0, size - 1
    for index in range(crowd.count - 1, -1, -1):
        pile_up(world, crowd, wanted, 2 * index + 1)


cdef inline void count_scan(World* world, Crowd* crowd, const Selection* wanted) noexcept nogil:
    crowd.scans += 1
    if crowd.scans == MOST_SCANS and crowd.count >= FEWEST_HASHED:
        muster(world, crowd, wanted)


cdef inline int scan_crowd(
    const World* world, const Sprite* sprite, const Crowd* crowd, const Selection* wanted,
    uint32_t* keys,
) noexcept nogil:
    """List the other records that a sprite overlaps, in order."""
    cdef int index, count = 0, x = sprite.x, y = sprite.y
    cdef int block = world.tables.block, stride = world.stride
    cdef Sprite* other = crowd.start
    for index in range(crowd.first, crowd.first + crowd.count):
        if reaches(x, y, other.x, other.y, block):
            if other != sprite and among(wanted.members, other.kind):
                keys[count] = record_key(other.kind, index)
                count += 1
        other = following(other, stride)
    return count


cdef int search_piles(
    const World* world, const Sprite* sprite, int x, int y, Crowd* crowd, bint whole,
    uint32_t* keys,
) noexcept nogil:
    """The same for the place (x, y), in no order. Unless `whole`, only one of each pile."""
    cdef int row, column, link, count = 0
    cdef int block = world.tables.block, shift = world.tables.bucket_shift
    cdef uint32_t left = <uint32_t>x - (block - 1), top = <uint32_t>y - (block - 1)
    cdef uint32_t within = (1 << shift) - 1
    cdef Pile* pile
    # Buckets are two cells wide or more, so at most four hold a neighbour, and they differ.
    for row in range(1 + (((top & within) + 2 * block - 2) >> shift)):
        for column in range(1 + (((left & within) + 2 * block - 2) >> shift)):
            link = head_of(crowd, (left >> shift) + column, (top >> shift) + row)[0]
            while link:
                pile = &crowd.piles[link]
                if reaches(x, y, pile.x, pile.y, block):
                    count += list_pile(world, sprite, crowd, pile, whole, keys + count)
                link = pile.next
    return count


cdef inline int list_pile(
    const World* world, const Sprite* sprite, Crowd* crowd, Pile* pile, bint whole, uint32_t* keys
) noexcept nogil:
    """It drops the entries of those that have left."""
    cdef int index, count = 0
    cdef int* link = &pile.top
    cdef const Sprite* other
    while link[0] and (whole or not count):
        index = crowd.first + (link[0] - 1) // 2
        other = record(world, index)
        if other.x != pile.x or other.y != pile.y:
            link[0] = crowd.below[link[0]]
            continue
        if other != sprite:
            keys[count] = record_key(pile.kind, index)
            count += 1
        link = &crowd.below[link[0]]
    return count
