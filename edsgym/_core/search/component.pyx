"""What planners and heuristics share: a copy or a pickle is a new one with the same settings."""


def _rebuild(cls, settings):
    return cls(**settings)


cdef class Component:
    def __cinit__(self):
        self.settings = {}

    cdef int claim(self) except -1:
        """Searches run without the GIL, so nothing else may touch a component that is in one."""
        if self.busy:
            raise RuntimeError(f"{self!r} is already in a search; give each thread its own")
        self.busy = True
        return 0

    def __reduce__(self):
        return _rebuild, (type(self), self.settings)

    def __repr__(self):
        arguments = ", ".join(f"{name}={value!r}" for name, value in self.settings.items())
        return f"{type(self).__name__}({arguments})"
