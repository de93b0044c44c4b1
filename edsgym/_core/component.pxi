"""What compiled players and heuristics share: a copy or a pickle has the same settings."""

import copyreg


cdef bint is_compiled(cls) except -1:
    return (<str?>cls.__module__).startswith("edsgym._core")


cdef class Component:
    def __cinit__(self):
        self.settings = {}

    def __reduce__(self):
        return copyreg.__newobj__, (type(self),), self.__getstate__()

    def __getstate__(self):
        """With all that a subclass has added, whose own `__init__` may take other arguments."""
        added = {} if is_compiled(type(self)) else object.__getstate__(self) or {}
        if isinstance(added, tuple):  # it has slots
            added = (added[0] or {}) | added[1]
        return added | {"_settings": self.settings}

    def __setstate__(self, state):
        for cls in type(self).__mro__:
            if is_compiled(cls):
                cls.__init__(self, **state["_settings"])
                break
        for name in state:
            if name != "_settings":
                object.__setattr__(self, name, state[name])

    def __repr__(self):
        arguments = ", ".join(f"{name}={value!r}" for name, value in self.settings.items())
        return f"{type(self).__name__}({arguments})"
