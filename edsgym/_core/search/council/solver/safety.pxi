"""What the Solver checks before it waits or moves: what can kill, and what cannot be undone."""

from libc.stdint cimport uint64_t

from edsgym._core.model cimport LOSS
from edsgym._core.rng cimport random_word


cdef bint can_lose(
    Specialist voice, Observer observer, int first, int then, int ticks
) except -1 nogil:
    """Say whether two moves lose in any trial. The first trial keeps to the second for longer."""
    cdef int trial
    for trial in range(voice.params.solver_risk_trials if observer.random else 1):
        voice.restart()
        while voice.depth < (2 if trial else ticks) and affords(&voice.budget, 1):
            voice.play(then if voice.depth else first)
            observer.met_chance(voice.state)
            if voice.state.outcome_of(voice.player) == LOSS:
                return True
    return False


cdef int value_others(Specialist voice, Observer observer) except -1 nogil:
    """Value the actions that it has not chosen. Those that spend or change something get 0."""
    cdef Snapshot idled, after
    cdef uint64_t seed = random_word(&voice.rng)
    cdef int index, action, gained, idle = voice.idle_action()
    cdef bint same
    ration(&voice.budget, 1)
    if not affords(&voice.budget, (voice.legal_count + 1) * voice.params.solver_watch_ticks):
        return 0
    cdef int stock = watch(voice, observer, idle, seed, &idled)
    for index in range(voice.legal_count):
        action = voice.legal_actions[index]
        if action != voice.choice:
            gained = watch(voice, observer, action, seed, &after) - stock
            same = after.world - after.holdings == idled.world - idled.holdings
            same &= after.form == idled.form and not gained
            voice.values[action] = 0.5 * (same or gained > 0) + 0.25 * (action == idle)
    return 0


cdef int watch(
    Specialist voice, Observer observer, int action, uint64_t seed, Snapshot* snapshot
) except -1 nogil:
    """Observe what the action and its shot lead to, short of an ending, and return the stock."""
    cdef int stock = 0
    voice.restart_with(seed)
    while voice.depth < voice.params.solver_watch_ticks and not voice.state.ended():
        observer.observe(voice.state, snapshot)
        stock = avatar_in(voice.state, voice.player, voice.params.map_most_stock).stock
        if voice.depth > 1 and not snapshot.shots or not affords(&voice.budget, 1):
            break
        voice.play(voice.idle_action() if voice.depth else action)
    return stock
