"""Networks and their experience, as one extension. The included files share this module's names."""

include "layers.pxi"
include "evaluator.pxi"
include "observed.pxi"
include "visits.pxi"
include "experience.pxi"
include "losses.pxi"
include "gradients.pxi"
