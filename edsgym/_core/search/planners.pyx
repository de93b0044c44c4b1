"""Planners and heuristics, as one extension.

The included files share this module's names. Each may use those of `base`, of its own folder and of
a folder that contains it, and `.ci/borders` checks that it uses no others.
"""

include "base/budget.pxi"
include "base/heuristic.pxi"
include "base/opponents.pxi"
include "base/planner.pxi"
include "base/pool.pxi"
include "base/loop.pxi"

include "classic/scores.pxi"
include "classic/curiosity.pxi"
include "classic/one_step.pxi"
include "classic/open_loop.pxi"
include "classic/mcts.pxi"
include "classic/olets.pxi"
include "classic/sequences.pxi"
include "classic/published.pxi"

include "tree/guided_tree.pxi"
include "tree/puct.pxi"

include "council/priorities.pxi"
include "council/specialist.pxi"
include "council/cost_map.pxi"
include "council/tactician.pxi"
include "council/duelist.pxi"
include "council/survivor.pxi"

include "council/solver/observer.pxi"
include "council/solver/checkpoints.pxi"
include "council/solver/probe.pxi"
include "council/solver/route.pxi"
include "council/solver/transpositions.pxi"
include "council/solver/gait.pxi"
include "council/solver/walk.pxi"
include "council/solver/frontier.pxi"
include "council/solver/width.pxi"
include "council/solver/patience.pxi"
include "council/solver/route_finder.pxi"
include "council/solver/dodging.pxi"
include "council/solver/solver.pxi"
include "council/solver/solving.pxi"

include "council/scout/plan.pxi"
include "council/scout/scout.pxi"

include "council/seeker/goals.pxi"
include "council/seeker/room.pxi"
include "council/seeker/seeker.pxi"
