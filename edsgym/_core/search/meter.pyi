HALTED: set[int]
