"""The voice that expects the other player's best reply."""

from libc.math cimport INFINITY
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from edsgym._core.buffer cimport Buffer, require
from edsgym._core.model cimport LOSS, WIN, Actor, Model, View, is_abstract
from edsgym._core.rng cimport random_below, random_word


cdef enum:
    DEEPEST = 16  # moves of each player

cdef double VICTORY_WORTH = 1e9  # the worth of a win, less a thousandth for each move before it


cdef struct Row:  # what one action comes to, over the other player's replies
    double worst, best, mean
    bint vetoed


cdef class Reply(Actor):
    """Plays the legal action that has a given place in the list, and notes how many there are."""

    cdef int place, count
    cdef Buffer legal_actions

    def __dealloc__(self):
        free(self.legal_actions.data)

    cdef int choose(self, Model state) except -1 nogil:
        require(&self.legal_actions, state.action_count * sizeof(int))
        cdef int count = state.legal(<int*>self.legal_actions.data)
        self.count = self.count or count
        return (<int*>self.legal_actions.data)[self.place % count]


cdef inline bint is_duel(Model state) noexcept nogil:
    return state.player_count + state.guesses_others == 2


cdef class Duelist(Specialist):
    """Duelist(**parameters)\n--\n
    Searches both players' moves, in a grid game for two.

    It vetoes an action that the other player could punish. It is confident of one that forces a
    win, and fairly so of one that may win at no risk. Otherwise it abstains.

    Alone in a world with neither a map nor default policies, it searches as the Strategist does.
    """

    cdef StatePool pool
    cdef Reply reply
    cdef TreeSearch tree  # for such a world, or None
    cdef Buffer table
    cdef Row* rows  # of the deepest search that was finished
    # By ply, the places of the move and the reply that last did best, which are tried first.
    cdef int[DEEPEST + 1] killers
    cdef int[DEEPEST + 1] refuters
    cdef bint cut_short
    cdef int reached  # the depth of that search

    PARAMETERS = tuning.parameters_of("duelist")

    def __init__(self, **parameters):
        self.specialise("duelist", parameters)

    def __dealloc__(self):
        free(self.table.data)

    def takes_part(self, View view not None):
        return is_duel(view.live()) and not is_abstract(view.live())

    cdef int forget(self) except -1:
        self.pool, self.reply, self.tree = StatePool(), Reply(), None
        memset(self.killers, 0, sizeof(self.killers))
        memset(self.refuters, 0, sizeof(self.refuters))
        return 0

    cdef int adopt(self, Model real) except -1:
        Specialist.adopt(self, real)
        if self.tree is None and is_abstract(real):
            self.tree = strategists_search(&self.params)
        return 0

    cdef frozenset vetoes(self):
        cdef int index, count = self.legal_count if self.reached else 0
        return frozenset([
            self.legal_actions[index] for index in range(count) if self.rows[index].vetoed
        ])

    cdef int search(self) except -1 nogil:
        cdef int index, depth, count = self.legal_count
        cdef bint contested = False
        require(&self.table, 2 * count * sizeof(Row))
        self.rows, self.confidence, self.reached = <Row*>self.table.data, 0, 0
        cdef Row* fresh = self.rows + count
        if self.tree is not None:
            self.tree.search_for(self)
            self.confidence = PRIORITY.duelist_may_win
            if self.tree.forces_win(self.choice):
                self.confidence = PRIORITY.duelist_forces_win
            return 0
        self.cut_short = False
        self.restart()
        self.pool.put(0, self.state)
        for depth in range(1, DEEPEST + 1 if count > 1 and is_duel(self.root) else 1):
            for index in range(count):
                self.evaluate_action(self.legal_actions[index], depth, &fresh[index])
            if self.cut_short:
                break
            memcpy(self.rows, fresh, count * sizeof(Row))
            self.reached = depth
            for index in range(count):
                contested |= fresh[index].best > fresh[index].worst
                if fresh[index].worst > VICTORY_WORTH / 2:
                    return self.conclude()
            if depth >= self.params.duelist_calm_depth and not contested:
                break
        return self.conclude() if self.reached else 0

    cdef int evaluate_action(self, int action, int depth, Row* row) except -1 nogil:
        cdef int place = 0, count = 1
        cdef double value
        row[0] = Row(INFINITY, -INFINITY, 0, False)
        while place < count and self.play_pair(0, action, place):
            count = self.reply.count
            self.visits[action] += 1
            value = self.best_move(1, depth, -INFINITY, INFINITY)
            row.worst, row.best = min(row.worst, value), max(row.best, value)
            row.mean += value / max(count, 1)
            place += 1
        return 0

    cdef bint play_pair(self, int ply, int action, int place) except -1 nogil:
        """Play a move and a reply, from the state that is kept for that ply."""
        self.cut_short |= not affords(&self.budget, 1)
        if self.cut_short:
            return False
        self.pool.get(ply, self.state)
        self.reply.place, self.reply.count = place, 0
        self.state.advance_among(action, self.reply)
        spend_on(self.state, &self.budget)
        return True

    cdef double best_move(self, int ply, int depth, double low, double high) except? -1e300 nogil:
        """Search with alpha-beta pruning, as if the other player saw each move before replying."""
        if ply == depth or self.state.ended():
            return self.leaf_value(ply)
        cdef int index, place, count = self.list_options(), first = self.killers[ply]
        cdef double value
        self.pool.put(ply, self.state)
        for index in range(count):
            if index:
                self.pool.get(ply, self.state)
                self.list_options()
            place = (first + index) % count
            value = self.best_reply(ply, self.options[place], depth, low, high)
            if value > low:
                low, self.killers[ply] = value, place
            if low >= high or self.cut_short:
                break
        return low

    cdef double best_reply(
        self, int ply, int action, int depth, double low, double high
    ) except? -1e300 nogil:
        cdef int index = 0, count = 1, first = self.refuters[ply]
        cdef double value
        while index < count and low < high and self.play_pair(ply, action, first + index):
            count = self.reply.count
            value = self.best_move(ply + 1, depth, low, high)
            if value < high:
                high, self.refuters[ply] = value, (first + index) % max(count, 1)
            index += 1
        return high

    cdef inline double leaf_value(self, int ply) noexcept nogil:
        cdef int outcome = self.state.outcome_of(self.player)
        if outcome == WIN or outcome == LOSS:
            return VICTORY_WORTH * (1 - ply / 1000.0) * (1 if outcome == WIN else -1)
        if self.root.guesses_others:
            return self.state.score_of(self.player) - self.state.score_of(1 - self.player)
        return self.state.score_of(self.player)

    cdef inline double worth_of(self, const Row* row) noexcept nogil:
        cdef double weight = self.params.duelist_mean_weight
        return (1 - weight) * row.worst + weight * row.mean

    cdef int conclude(self) except -1 nogil:
        cdef int index
        cdef Row* row
        cdef const Row* best = self.rows
        for index in range(self.legal_count):
            row = &self.rows[index]
            self.values[self.legal_actions[index]] = self.worth_of(row)
            if index == 0 or self.worth_of(row) > self.worth_of(best):
                best, self.choice = row, self.legal_actions[index]
        self.worth = self.worth_of(best)
        cdef double least_mean = best.mean  # of the actions that cannot lose
        cdef double tolerable = best.worst - self.params.duelist_veto_margin
        for index in range(self.legal_count):
            row = &self.rows[index]
            if row.worst > -VICTORY_WORTH / 2:
                least_mean = min(least_mean, row.mean)
            row.vetoed = row.worst < min(row.best, tolerable)  # by the other's choice
        if best.worst > VICTORY_WORTH / 2:
            self.confidence = PRIORITY.duelist_forces_win
        elif best.mean > least_mean + VICTORY_WORTH * self.params.duelist_least_win_share:
            self.confidence = PRIORITY.duelist_may_win
        return 0
