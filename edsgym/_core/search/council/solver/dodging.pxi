"""How the Solver keeps clear of random hazards, while it thinks or follows a route."""

from libc.math cimport isnan
from libc.stdint cimport uint64_t

from edsgym._core.model cimport LOSS, NO_ACTION
from edsgym._core.rng cimport random_word
from edsgym._core.search.council.parameters cimport Parameters


cdef bint can_lose(Specialist voice, Observer observer, int next_move) except -1 nogil:
    """Say whether the voice's choice, and then that move, lose in any trial."""
    cdef int _
    ration(&voice.budget, 1)
    for _ in range(voice.params.solver_risk_trials):
        if not affords(&voice.budget, 2):
            break
        voice.restart()
        voice.play(voice.choice)
        observer.met_chance(voice.state)
        if next_move != NO_ACTION and not voice.state.ended():
            voice.play(next_move)
            observer.met_chance(voice.state)
        if voice.state.outcome_of(voice.player) == LOSS:
            return True
    return False


cdef bint dodge(Specialist voice, Observer observer) except -1 nogil:
    """Value the ways to dodge, choose the best, and say whether something random killed in one.

    It is best to idle, then to walk, and last to change something.
    """
    cdef const Parameters* params = &voice.params
    cdef double* values = voice.values
    cdef Snapshot here, there
    cdef int _, index, action, count = voice.legal_count
    cdef uint64_t seed
    cdef bint lethal = False
    ration(&voice.budget, params.solver_dodge_share)
    observer.observe(voice.root, &here)
    for _ in range(params.solver_dodge_trials):
        seed = random_word(&voice.rng)
        for index in range(count if affords(&voice.budget, count) else 0):
            action = voice.legal_actions[index]
            voice.restart_with(seed)
            voice.play(action)
            if isnan(values[action]):
                observer.observe(voice.state, &there)
                values[action] = params.solver_harmless_dodge_value * (here.world == there.world)
                if action == voice.root.idle_action:
                    values[action] += params.solver_idle_dodge_value
            if voice.state.outcome_of(voice.player) == LOSS:
                values[action] -= 1
                lethal |= observer.met_chance(voice.state)
    for index in range(count):
        if values[voice.legal_actions[index]] >= 0:
            values[voice.legal_actions[index]] -= deaths_after(voice, voice.legal_actions[index])
    for index in range(count):
        if values[voice.legal_actions[index]] > values[voice.choice]:
            voice.choice = voice.legal_actions[index]
    voice.worth = values[voice.choice]
    return lethal


cdef int deaths_after(Specialist voice, int action) except -1 nogil:
    """Count the deaths after the action and the best second move, which is chosen blind.

    This is stricter than the Survivor, whose escapes know what will happen.
    """
    cdef int _, index, deaths, trials = voice.params.solver_second_move_trials, fewest = trials
    for index in range(voice.legal_count):
        deaths = 0
        for _ in range(trials):
            if not affords(&voice.budget, 2):
                return 0
            voice.restart()
            voice.play(action)
            voice.play(voice.legal_actions[index])
            deaths += voice.state.outcome_of(voice.player) == LOSS
            if deaths == fewest:
                break
        fewest = min(fewest, deaths)
        if not fewest:
            break
    return fewest
