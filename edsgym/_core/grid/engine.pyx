"""The grid engine, as one extension. The included files share this module's names."""

# The compiler's words, and the functions that they stand for. Each family's file adds its own.
cdef dict TURNS = {None: 0}
cdef dict EFFECTS = {}

include "population.pxi"
include "paths.pxi"

include "avatars.pxi"
include "craft.pxi"
include "behaviours.pxi"
include "chasers.pxi"
include "producers.pxi"
include "trackers.pxi"
include "walkers.pxi"

include "effects/bouncing.pxi"
include "effects/killing.pxi"
include "effects/making.pxi"
include "effects/motion.pxi"
include "effects/speed.pxi"
include "effects/stock.pxi"

include "contacts.pxi"
include "collisions.pxi"
include "endings.pxi"
include "tick.pxi"

include "program.pxi"
include "board.pxi"
include "canonical.pxi"
include "actions.pxi"
include "state.pxi"

include "blanks.pxi"
include "writer.pxi"
include "tiles.pxi"
include "planes.pxi"
include "symbols.pxi"
include "sparse.pxi"
include "full.pxi"
include "encoder.pxi"
include "inputs.pxi"
include "status.pxi"
include "painter.pxi"

include "crew.pxi"
include "openings.pxi"
include "batch.pxi"
include "stepper.pxi"

include "listening.pxi"
include "tracing.pxi"
include "coverage.pxi"
