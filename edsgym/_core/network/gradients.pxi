"""Backpropagation on the CPU, one sample at a time. It skips every input and unit that is zero."""

from libc.stdint cimport int32_t, int64_t, uint32_t
from libc.stdlib cimport calloc, free

from edsgym._core.arrays cimport sized


cdef struct Active:  # the numbers of a vector that are not zero
    int32_t* indices
    float* values
    size_t count


cdef struct Workspace:
    int32_t[MOST_LAYERS + 1][WIDEST] indices
    float[MOST_LAYERS + 1][WIDEST] values
    float[WIDEST] outputs, back, zeros


cdef class Backpropagation:
    """Backpropagation(layers, transposes, gradients)\n--\n
    `gradients` are shaped as `layers`, and `transposes` are the weights of all but the first.
    """

    cdef Weights weights
    cdef list owners
    cdef Layer[MOST_LAYERS] transposes, gradients
    cdef Workspace* space
    cdef bint busy

    def __cinit__(self, layers, transposes, gradients):
        cdef int index
        cdef Py_ssize_t rows, columns
        self.weights, self.owners = Weights(layers, 0, 0), []
        self.space = <Workspace*>calloc(1, sizeof(Workspace))
        if self.space == NULL:
            raise MemoryError()
        rows = self.weights.inputs
        for index in range(self.weights.depth):
            columns, (weights, biases) = self.weights.layers[index].outputs, gradients[index]
            self.gradients[index] = Layer(
                self.held(weights, rows * columns), self.held(biases, columns), columns
            )
            if index:
                self.transposes[index] = Layer(
                    self.held(transposes[index - 1], rows * columns), &self.space.zeros[0], rows
                )
            rows = columns

    def __dealloc__(self):
        free(self.space)

    cdef float* held(self, object array, Py_ssize_t count) except NULL:
        self.owners.append(memoryview(array))
        return <float*>sized(array, 4 * count, True)

    def add(self, Loss loss not None, rows):
        """Add the gradient of the loss on those rows of its samples."""
        if loss.actions != self.weights.actions:
            raise ValueError("the samples are of a game with other actions")
        inputs, rows = loss.samples.inputs, bytes(rows)
        held = list(map(memoryview, (inputs.indptr, inputs.indices, inputs.data)))
        cdef Py_ssize_t index, count = len(rows) // 8, total = len(held[1])
        cdef const int64_t* chosen = loss.checked(memoryview(rows).cast("q"))
        cdef int32_t* starts = <int32_t*>sized(held[0], 4 * (loss.size + 1), False)
        cdef int32_t* indices = <int32_t*>sized(held[1], 4 * total, False)
        cdef float* values = <float*>sized(held[2], 4 * total, False)
        cdef int32_t first, last
        cdef bint fits = True
        expect_idle(self.busy, self)
        self.busy = True
        with nogil:
            for index in range(count):
                first, last = starts[chosen[index]], starts[chosen[index] + 1]
                fits = 0 <= first <= last <= total and self.add_one(
                    loss, chosen[index], Active(indices + first, values + first, last - first)
                )
                if not fits:
                    break
        self.busy = False
        if not fits:
            raise ValueError("a sample has inputs that the network lacks")

    cdef bint add_one(self, Loss loss, int64_t row, Active inputs) noexcept nogil:
        cdef Active[MOST_LAYERS] active  # each layer's inputs
        cdef Active slopes
        cdef Workspace* space = self.space
        cdef float* outputs = space.outputs
        cdef int layer, width, depth = self.weights.depth
        cdef size_t index
        cdef uint32_t highest = 0
        for index in range(inputs.count):
            highest = max(highest, <uint32_t>inputs.indices[index])
        if highest >= <uint32_t>self.weights.inputs:
            return False
        for layer in range(depth):
            active[layer], width = inputs, self.weights.layers[layer].outputs
            apply_layer(
                &self.weights.layers[layer], inputs.indices, inputs.values, inputs.count, outputs
            )
            inputs = Active(&space.indices[layer][0], &space.values[layer][0], 0)
            inputs.count = positives(outputs, width, inputs.indices, inputs.values)
        loss.differentiate(row, outputs)
        slopes = Active(&space.indices[MOST_LAYERS][0], &space.values[MOST_LAYERS][0], width)
        for index in range(slopes.count):
            slopes.indices[index], slopes.values[index] = index, outputs[index]
        for layer in range(depth - 1, 0, -1):
            add_outer(&self.gradients[layer], &active[layer], outputs)
            apply_layer(
                &self.transposes[layer], slopes.indices, slopes.values, slopes.count, space.back
            )
            memset(outputs, 0, self.transposes[layer].outputs * sizeof(float))
            slopes = active[layer]  # a ReLU passes a slope on only where it was active
            for index in range(slopes.count):
                outputs[slopes.indices[index]] = space.back[slopes.indices[index]]
                slopes.values[index] = space.back[slopes.indices[index]]
        add_outer(&self.gradients[0], &active[0], outputs)
        return True


cdef void add_outer(const Layer* sums, const Active* inputs, const float* slopes) noexcept nogil:
    cdef float[BLOCK] block
    cdef float value
    cdef float* row
    cdef size_t index
    cdef Py_ssize_t unit, first = 0, width = sums.outputs
    for unit in range(width):
        (<float*>sums.biases)[unit] += slopes[unit]
    while first + <int>BLOCK <= width:
        for unit in range(BLOCK):
            block[unit] = slopes[first + unit]
        for index in range(inputs.count):
            row = <float*>sums.weights + inputs.indices[index] * width + first
            value = inputs.values[index]
            if value == 1:  # as most inputs are
                for unit in range(BLOCK):
                    row[unit] += block[unit]
            else:
                for unit in range(BLOCK):
                    row[unit] += value * block[unit]
        first += BLOCK
    for index in range(inputs.count if first < width else 0):
        row, value = <float*>sums.weights + inputs.indices[index] * width, inputs.values[index]
        for unit in range(first, width):
            row[unit] += value * slopes[unit]
