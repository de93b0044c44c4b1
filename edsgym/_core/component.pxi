"""What compiled players and heuristics share: a copy or a pickle has the same settings."""

import copyreg


cdef class Component:
    def __cinit__(self):
        self.settings = {}

    def __reduce__(self):
        return copyreg.__newobj__, (type(self),), self.__getstate__()

    def __getstate__(self):
        """With all that a subclass has added, whose own `__init__` may take other arguments."""
        added = object.__getstate__(self) or {}
        if isinstance(added, tuple):  # it has slots
            added = (added[0] or {}) | added[1]
        return added | {"_settings": self.settings}

    def __setstate__(self, state):
        compiled = next(c for c in type(self).__mro__ if c.__module__.startswith("edsgym._core"))
        compiled.__init__(self, **state["_settings"])
        for name in state.keys() - {"_settings"}:
            object.__setattr__(self, name, state[name])

    def __repr__(self):
        arguments = ", ".join(f"{name}={value!r}" for name, value in self.settings.items())
        return f"{type(self).__name__}({arguments})"
