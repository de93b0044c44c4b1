"""The voice for worlds that have neither a map nor default policies."""

from edsgym._core.model cimport Model, View, is_abstract
from edsgym._core.search.council.parameters cimport Parameters


cdef TreeSearch strategists_search(const Parameters* params):
    cdef TreeSearch tree = TreeSearch()
    tree.settings = TreeSettings(
        proves=params.strategist_proofs,
        transposes=params.strategist_transpositions,
        keeps_tree=params.strategist_keeps_tree,
        guided=False,
        exploration=params.strategist_exploration,
        wide_exploration=params.strategist_wide_exploration,
        widening=params.strategist_widening,
        short_rollout=params.strategist_short_rollout,
        long_rollout=params.strategist_long_rollout,
        greed=params.strategist_greed,
        pair_prior=params.strategist_pair_prior,
        least_trust=params.strategist_least_trust,
        later_bias=params.strategist_later_bias,
        reference_visits=params.strategist_reference_visits,
        unfolding=params.strategist_unfolding,
        sweep_share=params.strategist_sweep_share,
        line_share=params.strategist_line_share,
        own_share=params.strategist_own_share,
        mixing_exploration=params.strategist_mixing_exploration,
        least_share=params.strategist_least_share,
        doubt=params.strategist_doubt,
    )
    return tree


cdef class Strategist(Specialist):
    """Strategist(*, opponents=None, **parameters)\n--\n
    Searches a tree with a node for every player, in a world with no map and no default policies.

    It expects every player to do its best, unless `opponents` says how the others play. Where
    moves are simultaneous or there are secrets, it draws its move from a mixed strategy.
    """

    cdef TreeSearch tree  # or None, in any other world

    PARAMETERS = tuning.parameters_of("strategist")

    def __init__(self, *, opponents=None, **parameters):
        self.specialise("strategist", parameters, opponents)

    def takes_part(self, View view not None):
        return is_abstract(view.live())

    cdef int forget(self) except -1:
        self.tree = None
        return 0

    cdef int adopt(self, Model real) except -1:
        Specialist.adopt(self, real)
        if self.tree is None and is_abstract(real):
            self.tree = strategists_search(&self.params)
        return 0

    cdef int search(self) except -1 nogil:
        self.confidence = 0 if self.tree is None else PRIORITY.strategist_plans
        return 0 if self.tree is None else self.tree.search_for(self)
