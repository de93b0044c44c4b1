"""Python's audit events on files.

A hook is called for every `id()` too, and cannot be removed. One written in Python made a search
on deep copies half as slow again, for the rest of the process.
"""

from libc.string cimport strcmp, strncmp


cdef extern from "Python.h":
    ctypedef int (*Hook "Py_AuditHookFunction")(const char*, object, void*) except -1
    int PySys_AddAuditHook(Hook hook, void* data) except -1


cdef list listeners = None


cdef int hook(const char* event, object arguments, void* data) except -1:
    if listeners and not (
        strcmp(event, "open") and strncmp(event, "os.", 3) and strcmp(event, "sqlite3.connect")
    ):
        for listener in tuple(listeners):
            listener(event.decode("ascii"), arguments)
    return 0


def file_listeners():
    """A list, each of whose functions is called with an event's name and its arguments."""
    global listeners
    if listeners is None:
        listeners = []
        PySys_AddAuditHook(hook, NULL)
    return listeners
