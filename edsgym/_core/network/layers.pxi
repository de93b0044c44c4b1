"""A network's layers. Each adds up the rows of the inputs that are not zero, which are few."""

from libc.stdint cimport int32_t
from libc.string cimport memcpy

from edsgym._core.arrays cimport sized


cdef enum:
    BLOCK = 32  # outputs that stay in the processor's registers


cdef class Weights:
    """Weights(layers, discount, score_weight, for_score=False)\n--\n
    Pairs of float32 weights and biases. The last gives each action's logit, and then the value.
    """

    def __cinit__(self, layers, double discount, double score_weight, bint for_score=False):
        cdef Py_ssize_t rows, columns = 0
        if not 1 <= len(layers) <= MOST_LAYERS:
            raise ValueError(f"a network has 1 to {MOST_LAYERS} layers, not {len(layers)}")
        self.owners = []
        self.rewards = Rewards(discount, score_weight, not for_score, not for_score)
        for weights, biases in tuple(layers)[:MOST_LAYERS]:
            if weights.ndim != 2 or (columns and len(weights) != columns):
                raise ValueError(f"layer {self.depth} does not fit the one before it")
            rows, columns = weights.shape
            if not (1 < columns <= WIDEST and 0 < rows < 2**24):
                raise ValueError(f"a layer has 2 to {WIDEST:,} outputs, and under 2**24 inputs")
            self.owners += [memoryview(weights), memoryview(biases)]
            self.layers[self.depth] = Layer(
                <float*>sized(weights, 4 * rows * columns, False),
                <float*>sized(biases, 4 * columns, False),
                columns,
            )
            self.inputs, self.actions = self.inputs or rows, columns - 1
            self.depth += 1


cdef void apply_layer(
    const Layer* layer, const int32_t* indices, const float* values, size_t count, float* out
) noexcept nogil:
    cdef float[BLOCK] sums
    cdef float value
    cdef const float* row
    cdef size_t index
    cdef Py_ssize_t unit, first = 0, width = layer.outputs
    while first + <int>BLOCK <= width:
        for unit in range(BLOCK):
            sums[unit] = layer.biases[first + unit]
        for index in range(count):
            row, value = layer.weights + indices[index] * width + first, values[index]
            # Most inputs are 1. Without a branch, GCC also jams the loops and vectorises neither.
            if value == 1:
                for unit in range(BLOCK):
                    sums[unit] += row[unit]
            else:
                for unit in range(BLOCK):
                    sums[unit] += value * row[unit]
        for unit in range(BLOCK):
            out[first + unit] = sums[unit]
        first += BLOCK
    memcpy(out + first, layer.biases + first, (width - first) * sizeof(float))
    for index in range(count if first < width else 0):
        row, value = layer.weights + indices[index] * width, values[index]
        for unit in range(first, width):
            out[unit] += value * row[unit]


cdef inline size_t positives(
    const float* numbers, int width, int32_t* indices, float* values
) noexcept nogil:
    """List what a ReLU lets through."""
    cdef size_t count = 0
    cdef int unit
    for unit in range(width):
        indices[count], values[count] = unit, numbers[unit]
        count += numbers[unit] > 0
    return count


cdef void apply_layers(
    const Layer* layers, int depth, const int32_t* indices, const float* values, size_t count,
    float* out,
) noexcept nogil:
    """With a ReLU between each two."""
    cdef int32_t[WIDEST] active
    cdef float[WIDEST] activations
    cdef int layer
    apply_layer(layers, indices, values, count, out)
    for layer in range(1, depth):
        count = positives(out, layers[layer - 1].outputs, active, activations)
        apply_layer(&layers[layer], active, activations, count, out)
