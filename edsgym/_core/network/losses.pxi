"""What training minimises. Each loss gives its own gradient at the network's outputs."""

from libc.math cimport fabs, logf
from libc.stdint cimport int64_t
from libc.string cimport memset

from edsgym._core.arrays cimport sized


cdef class Loss:
    """A sum over rows of `Samples`: a policy's term, a value's squared error, and less the entropy.

    Each of the three has a weight, and `totals` has their sums so far without it.
    """

    cdef readonly object samples
    cdef list owners
    cdef const Sample* records
    cdef const char* legal
    cdef Py_ssize_t size
    cdef int actions
    cdef double policy_weight, value_weight, entropy_weight
    cdef double policy_total, value_total, entropy_total

    def __cinit__(self, samples, tuple weights not None, *settings):
        self.policy_weight, self.value_weight, self.entropy_weight = weights
        self.samples = samples
        self.owners = [memoryview(samples.legal), memoryview(samples.records)]
        self.size, self.actions = self.owners[0].shape
        if not 0 < self.actions < WIDEST:
            raise ValueError(f"a network has 1 to {WIDEST - 1:,} actions")
        self.legal = <char*>sized(self.owners[0], self.size * self.actions, False)
        self.records = <Sample*>sized(self.owners[1], self.size * sizeof(Sample), False)

    @property
    def totals(self):
        return self.policy_total, self.value_total, self.entropy_total

    cdef float policy(self, int64_t row, const Evaluation* found, float* slopes) noexcept nogil:
        """Return the term, and give its slope in the logarithm of each legal action's chance."""
        return 0

    cdef void differentiate(self, int64_t row, float* outputs) noexcept nogil:
        """Replace a row's outputs with the loss's gradient in them."""
        cdef Evaluation found
        cdef float[WIDEST] slopes
        cdef float chance, term, total = 0
        cdef float error = outputs[self.actions] - self.records[row].target
        cdef int index
        found.count = 0
        for index in range(self.actions):
            found.actions[found.count], slopes[index] = index, 0
            found.count += self.legal[row * self.actions + index] != 0
        softmax(outputs, &found)
        self.policy_total += self.policy(row, &found, slopes)
        for index in range(found.count):
            chance = found.chances[index]
            term = chance * logf(max(chance, 1e-30))
            slopes[index] = self.policy_weight * slopes[index] + self.entropy_weight * term
            total += slopes[index]
            self.entropy_total -= term
        memset(outputs, 0, self.actions * sizeof(float))
        for index in range(found.count):
            outputs[found.actions[index]] = slopes[index] - found.chances[index] * total
        outputs[self.actions] = 2 * self.value_weight * error
        self.value_total += error * error

    cdef const int64_t* checked(self, object rows) except NULL:
        cdef const int64_t* found = <int64_t*>sized(rows, 8 * len(rows), False)
        cdef Py_ssize_t index
        for index in range(len(rows)):
            if not 0 <= found[index] < self.size:
                raise IndexError(f"there is no sample {found[index]}")
        return found

    def to_gradients(self, rows, outputs):
        """Replace the float32 outputs for those rows with the loss's gradient in them."""
        cdef const int64_t* chosen = self.checked(rows)
        cdef Py_ssize_t index, width = self.actions + 1
        cdef float* numbers = <float*>sized(outputs, 4 * len(rows) * width, True)
        for index in range(len(rows)):
            self.differentiate(chosen[index], numbers + index * width)


cdef inline int place_in(const Evaluation* found, int action) noexcept nogil:
    cdef int index = 0
    while index < found.count - 1 and found.actions[index] != action:
        index += 1
    return index


cdef class ClippedLoss(Loss):
    """ClippedLoss(samples, weights, clip)\n--\n
    The clipped objective of proximal policy optimisation (Schulman et al., 2017).
    """

    cdef float clip

    def __cinit__(self, samples, weights, float clip):
        self.clip = clip

    cdef float policy(self, int64_t row, const Evaluation* found, float* slopes) noexcept nogil:
        cdef const Sample* sample = &self.records[row]
        cdef int chosen = place_in(found, sample.action)
        cdef float ratio = found.chances[chosen] / sample.chance, advantage = sample.advantage
        if fabs(ratio - 1) > self.clip and (ratio - 1) * advantage > 0:
            return -advantage - self.clip * fabs(advantage)
        slopes[chosen] = -ratio * advantage
        return slopes[chosen]


cdef class ImitationLoss(Loss):
    """ImitationLoss(samples, weights)\n--\n
    The cross entropy from the samples' own actions.
    """

    cdef float policy(self, int64_t row, const Evaluation* found, float* slopes) noexcept nogil:
        cdef int chosen = place_in(found, self.records[row].action)
        slopes[chosen] = -1
        return -logf(max(found.chances[chosen], 1e-30))


cdef class CrossEntropy(Loss):
    """CrossEntropy(samples, weights, policies)\n--\n
    From given policies, which are a float32 chance for each sample and action.
    """

    cdef const float* policies

    def __cinit__(self, samples, weights, policies):
        self.owners.append(memoryview(policies))
        self.policies = <float*>sized(policies, 4 * self.size * self.actions, False)

    cdef float policy(self, int64_t row, const Evaluation* found, float* slopes) noexcept nogil:
        cdef float term = 0
        cdef int index
        for index in range(found.count):
            slopes[index] = -self.policies[row * self.actions + found.actions[index]]
            term += slopes[index] * logf(max(found.chances[index], 1e-30))
        return term
