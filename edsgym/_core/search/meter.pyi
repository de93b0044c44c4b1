from contextvars import ContextVar
from threading import Event

HALTS: ContextVar[tuple[Event, ...]]
