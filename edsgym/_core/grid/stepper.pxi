"""The usual step of a single environment, in one compiled call."""

from cpython.number cimport PyNumber_Index

from edsgym._core.model cimport UNDECIDED

from numpy import int64


cdef class Stepper:
    """Stepper(actions, planes)\n--\n
    Plays a game for one. `planes` has the writer of each board's observations.
    """

    cdef tuple actions
    cdef dict planes

    def __cinit__(self, tuple actions not None, dict planes not None):
        self.actions, self.planes = actions, planes

    def step(self, GridState state, action, list last_actions not None):
        """Gymnasium's five results, but for the outcome. None if anything is out of the usual."""
        if state is None or not (type(action) is int64 or type(action) is int):
            return None
        index, planes = PyNumber_Index(action), self.planes.get(state.board)
        if planes is None or not 0 <= index < len(self.actions):
            return None
        if state.idle().head.players[0].outcome != UNDECIDED:
            return None
        cdef double before = state.score_of(0)
        last_actions[0] = played = self.actions[index]
        state.play_from_python(played, None)
        cdef double score = state.score_of(0)
        info = {"score": score, "tick": state.steps_taken(), "level": state.level_name}
        if state.outcome_of(0) == UNDECIDED:
            info["is_success"] = False
        return (<Writer?>planes).observe(state), score - before, state.ended(), False, info
