"""A small network's inputs: the observation's numbers."""

from edsgym._core.features cimport Features, note
from edsgym._core.model cimport Encoder, Model


cdef class TennisEncoder(Encoder):
    """TennisEncoder()\n--\n
    """

    def __cinit__(self):
        self.size, self.settings = OBSERVATION_SIZE, {"world": "tennis"}

    cdef int admit(self, Model state) except -1:
        return <TennisState?>state is None

    cdef int encode(self, Model state, int player, Features* found) except -1 nogil:
        cdef float[OBSERVATION_SIZE] numbers
        cdef int index
        observe(&(<TennisState>state).match, player, numbers)
        for index in range(OBSERVATION_SIZE):
            if numbers[index]:
                note(found, index, 3 * numbers[index])  # most stay well below 1
        return 0
