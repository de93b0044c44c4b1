"""What the goal-seeking voice wants: it learns what meeting each kind of sprite is worth.

All worths are in units of a typical point of score. Sprites draw the avatar along a route by their
worth; failing that, by curiosity; failing that, it goes where it has not been.
"""

from libc.math cimport copysign, fabs, log2f, logf
from libc.stdint cimport uint64_t
from libc.stdlib cimport free
from libc.string cimport memset

from edsgym._core.buffer cimport Buffer, require
from edsgym._core.model cimport (
    AVATAR, FIRED, LOSS, MOVABLE, NO_ACTION, NPC, PORTAL, RESOURCE, WIN, Condition, Model, Outcome,
    Place, Sighting, Touch,
)
from edsgym._core.search.council.beliefs cimport Belief, Met, blame, revise
from edsgym._core.search.base.keyset cimport KeySet, add_key, forget_keys, has_key
from edsgym._core.search.council.hashes cimport hash_at, hash_holdings, mixed


cdef enum:
    FOOTSTEPS = 32
    FORMS = 8  # of the avatar, that are told apart


cdef struct Interest:  # in a kind of sprite
    int trials  # simulated meetings, since the avatar last changed
    int tried_at  # the tick on which those became enough
    int retrials  # since it last paid
    float record  # the most that touching it has been believed to pay
    float fatigue
    int blows  # that have really hit one, since one last went
    int population  # at the last review
    bint pays  # in score, resources, health or a win; or it is untried, and likely to
    bint keep  # it is worth more to touch than to shoot


cdef struct Haunt:  # what the real avatar has had to do with a cell
    int visited_at  # one more than the last tick, or 0
    float fatigue


cdef enum:
    ENOUGH_TRIALS = 60
    WALL_COUNT = 10  # of a kind of sprite
    STALE_AFTER = 400  # ticks, after which a kind is worth another try
    BORED_AFTER = 120  # ticks without a change of score, after which it will pay to try something
    USUAL_LENGTH = 2000  # ticks; with no gain for half of those that were left, it goes on paying
    WANDERING = 85  # the cost of a goal, less the way there, beyond which it is better to explore

cdef float BEST_GOAL = 5  # the most that a goal is worth
cdef float CURIOUS = 0.3
cdef float NOTABLE = 0.15  # a lesser worth may be coincidence
cdef float FORM = 0.8  # that the avatar has never had
cdef float OLD_FORM = 0.25  # which draws it but earns a plan nothing, or it would change to and fro
cdef float HEALTH = 6  # for each factor of e
cdef float CLEARING = 0.8
cdef float WEAR = 0.25  # of a hit that shows no effect, as others' health is hidden
cdef float BLOWS = 30  # after which that is halved
cdef float WASTE = 3  # of shooting what is better touched
cdef float STEP = 0.1  # along the route
cdef float REACH = 14  # cells further that it goes for e times the worth
cdef float FADING = 0.995  # of fatigue, in a tick


cdef inline float felt(double points) noexcept nogil:
    """Games count in ones or in thousands, so a large gain is not much better than a small one."""
    return points if fabs(points) <= 1 else copysign(1 + 0.3 * log2f(fabs(points)), points)


cdef inline float vigour(float health) noexcept nogil:
    return HEALTH * logf(max(health, <float>0.5))


cdef inline uint64_t condition_key(Model state, int player) noexcept nogil:
    cdef Condition avatar = state.condition_of(player)
    return mixed(hash_holdings(&avatar, MOST_COUNTED), avatar.kind)


cdef inline uint64_t population_key(int kind, int population) noexcept nogil:
    return hash_at(-2, kind, population)


cdef inline float clearing(int population) noexcept nogil:
    """The worth of removing one of so many, for its own sake."""
    return CLEARING / (1 + 0.7 * log2f(max(population, 1)))


cdef class Goals:
    cdef CostMap cost_map
    cdef RouteStep* route  # to the most promising sprites
    cdef bint busy  # it leads to something that is known to pay

    cdef Belief* gains[MANNERS]
    cdef Belief* heals
    cdef int[FORMS] forms
    cdef int form, form_count
    cdef Interest* interests
    cdef Haunt* haunts
    cdef Buffer memory
    cdef KeySet lived  # conditions of the avatar, and populations, that have really occurred
    cdef uint64_t[FOOTSTEPS] footsteps
    cdef int now, last_gain, last_change, last_news, best_health, goal_kind, goal_cell
    cdef Stance last  # in the real state of the last review
    cdef float caution  # the weight of a lost point

    cdef float cost  # along the route, in the simulation under way
    cdef int stock  # with what it has fired, as it must gain nothing by firing and refilling
    cdef uint64_t rewarded  # a bit for each novelty that it has met

    def __cinit__(self, CostMap cost_map not None):
        cdef size_t kinds = cost_map.kind_count, cells = cost_map.cell_count
        self.cost_map, self.goal_kind, self.goal_cell, self.form = cost_map, -1, -1, -1
        cdef size_t for_kinds = kinds * ((2 + FORMS) * sizeof(Belief) + sizeof(Interest))
        require(&self.memory, for_kinds + cells * (sizeof(RouteStep) + sizeof(Haunt)) + 1)
        memset(self.memory.data, 0, self.memory.capacity)
        self.heals = <Belief*>self.memory.data
        self.gains[HIT], self.gains[TOUCH] = self.heals + kinds, self.heals + 2 * kinds
        self.interests = <Interest*>(self.heals + (2 + FORMS) * kinds)
        self.haunts = <Haunt*>(self.interests + kinds)
        self.route = <RouteStep*>(self.haunts + cells)

    def __dealloc__(self):
        free(self.memory.data)
        forget_keys(&self.lived)

    cdef int review(self, Model real) except -1 nogil:
        """Lay the route for this move. The cost map must have surveyed the same state."""
        self.now = real.steps_taken()
        if self.cost_map.real.score > self.last.score:
            self.last_gain = self.now
        if self.cost_map.real.score != self.last.score:
            if self.now - self.last_gain < max(USUAL_LENGTH - self.now, 1):
                self.last_change = self.now
        self.caution = max(0.0, min(1.0, 2 - 2.0 * (self.now - self.last_change) / BORED_AFTER))
        if self.cost_map.cell_count:
            self.take_stock(real)
            self.choose_goals()
        self.last = self.cost_map.real
        return 0

    cdef int take_stock(self, Model real) except -1 nogil:
        cdef Interest* interest
        cdef const Sighting* sprite
        cdef int kind, index, cell
        cdef const Touch* touches = NULL
        if self.now - max(self.last_news, self.last_change) > BORED_AFTER:  # worth doing again
            forget_keys(&self.lived)
        cdef bint unheard_of = add_key(&self.lived, condition_key(real, self.cost_map.player))
        cdef bint changed = has_gained(&self.last, &self.cost_map.real)
        cdef float gain
        if self.cost_map.real.kind != self.form:
            self.change_form()
        for index in range(self.cost_map.sprite_count):  # a sprite with no effect is only stood on
            sprite = &self.cost_map.sprites[index]
            interest = &self.interests[sprite.kind]
            cell = self.cost_map.cell_at(sprite.x, sprite.y)
            if cell < 0:
                continue
            if interest.trials < ENOUGH_TRIALS:
                interest.trials += self.cost_map.cells[cell].trodden
            if self.cost_map.cells[cell].quiet and sprite.category not in (NPC, MOVABLE):
                revise(&self.gains[TOUCH][sprite.kind], 0)
        for kind in range(self.cost_map.kind_count):
            interest = &self.interests[kind]
            if add_key(&self.lived, population_key(kind, self.cost_map.populations[kind])):
                interest.fatigue, self.last_news = interest.fatigue / 2, self.now
            interest.blows *= self.cost_map.populations[kind] >= interest.population
            interest.population = self.cost_map.populations[kind]
            gain = self.gains[TOUCH][kind].value
            if gain > NOTABLE:
                interest.record, interest.retrials = max(interest.record, gain), 0
            if changed or self.now - interest.tried_at > STALE_AFTER:  # a key may open it now
                interest.retrials += interest.trials >= ENOUGH_TRIALS and not unheard_of
                interest.trials = 0
            if interest.trials < ENOUGH_TRIALS:
                interest.tried_at = self.now
        for index in range(real.touches(&touches)):
            self.interests[touches[index].kind].blows += touches[index].fired
        for cell in range(self.cost_map.cell_count):
            self.cost_map.cells[cell].trodden = self.cost_map.cells[cell].quiet = 0
            if changed:
                self.cost_map.cells[cell].bumps = 0
        return 0

    cdef void change_form(self) noexcept nogil:
        """Each form of the avatar has its own gains. A new one starts with those of the last."""
        cdef size_t kinds = self.cost_map.kind_count
        cdef int kind, slot = 0
        self.form = self.cost_map.real.kind
        while slot < min(self.form_count, FORMS - 1) and self.forms[slot] != self.form:
            slot += 1
        cdef Belief* gains = self.heals + (2 + slot) * kinds
        if slot == self.form_count or self.forms[slot] != self.form:
            for kind in range(<int>kinds):
                gains[kind] = self.gains[TOUCH][kind]
                gains[kind].count = min(gains[kind].count, 1)
            self.forms[slot], self.form_count = self.form, slot + 1
        self.gains[TOUCH] = gains

    cdef void remember(self) noexcept nogil:
        """Once a move. A goal loses its pull while the avatar retraces its steps for nothing."""
        if not self.cost_map.cell_count:
            return
        cdef Place place = self.cost_map.real.place
        cdef int index, cell = self.cost_map.cell_at(place.x, place.y)
        cdef uint64_t here = hash_at(self.cost_map.real.facing, place.x, place.y)
        cdef bint stuck = False
        for index in range(FOOTSTEPS):
            stuck |= self.footsteps[index] == here
        self.footsteps[self.now % FOOTSTEPS] = here
        if cell >= 0:
            self.haunts[cell].visited_at = self.now + 1
        for cell in range(self.cost_map.cell_count):
            self.haunts[cell].fatigue *= FADING
        for index in range(self.cost_map.kind_count):
            self.interests[index].fatigue *= FADING
        if stuck and self.goal_cell >= 0:
            self.haunts[self.goal_cell].fatigue += 0.5 if self.goal_kind >= 0 else 4
        if self.goal_kind >= 0 and self.last_gain == self.now:
            self.interests[self.goal_kind].fatigue /= 2
        elif self.goal_kind >= 0 and stuck:
            self.interests[self.goal_kind].fatigue += 0.3

    cdef int choose_goals(self) except -1 nogil:
        cdef const Sighting* sprite
        cdef float worth = 0, cost = 0
        cdef int index, cell, tired, kind = -1
        self.cost_map.clear_route(self.route)
        for index in range(self.cost_map.sprite_count):
            sprite = &self.cost_map.sprites[index]
            if sprite.kind != kind:
                kind, worth = sprite.kind, self.promise(sprite.kind, sprite.category)
                cost = REACH * logf(BEST_GOAL / min(worth, BEST_GOAL)) if worth > 0 else 0
                cost += self.interests[kind].fatigue
            cell = self.cost_map.cell_at(sprite.x, sprite.y) if worth > 0 else -1
            if cell >= 0:
                tired = <int>(cost + self.haunts[cell].fatigue)
                self.cost_map.add_goal(self.route, cell, tired, index)
        self.cost_map.spread(self.route)
        self.goal_kind = self.goal_cell = -1
        if self.cost_map.cost_from(self.route, &cell) < UNREACHABLE / 2:
            sprite = &self.cost_map.sprites[self.route[cell].goal]
            self.goal_kind, self.goal_cell = sprite.kind, self.cost_map.cell_at(sprite.x, sprite.y)
        if self.goal_kind < 0 or self.route[self.goal_cell].cost > WANDERING:
            self.goal_kind = -1
            self.explore()
        self.busy = self.goal_kind >= 0 and self.interests[self.goal_kind].pays
        return 0

    cdef float promise(self, int kind, int category) noexcept nogil:
        cdef Interest* interest = &self.interests[kind]
        cdef int manner, population = self.cost_map.populations[kind]
        cdef float worth, best = 0, health = self.cost_map.real.health
        cdef bint fresh = not has_key(&self.lived, population_key(kind, population - 1))
        cdef float shot = max(self.gains[HIT][kind].value, 0)
        cdef bint inviting = category in (PORTAL, RESOURCE)
        interest.pays, interest.keep = False, self.gains[TOUCH][kind].value > shot + NOTABLE
        interest.keep |= category == RESOURCE and not self.gains[TOUCH][kind].count
        for manner in range(TOUCH + 1 if interest.keep else <int>MANNERS):
            worth = self.gains[manner][kind].value
            worth = worth * self.caution if worth < 0 else worth if worth > NOTABLE else 0
            if manner == TOUCH and fabs(self.heals[kind].value) > NOTABLE:
                worth += vigour(health + self.heals[kind].value) - vigour(health)
            if manner == TOUCH and self.cost_map.kills[kind].value > 0.5:
                continue
            interest.pays |= worth > NOTABLE
            if fresh and self.cost_map.removes[manner][kind].value > 0.5:
                worth += clearing(population)
            elif manner == HIT and self.gains[HIT][kind].count:
                worth += self.wear(kind, category)
            best = max(best, worth)
        if interest.trials < ENOUGH_TRIALS:
            interest.pays |= inviting and not interest.retrials
            worth = max(2 * CURIOUS if inviting else CURIOUS, interest.record / 2)
            best = max(best, worth / (1 + interest.retrials / <float>2))
        elif category in (NPC, MOVABLE) and self.cost_map.tool != NO_ACTION:
            best = max(best, 0 if self.gains[HIT][kind].count else CURIOUS / 2)  # never yet hit
        return best

    cdef inline float wear(self, int kind, int category) noexcept nogil:
        """What is plentiful and still is a wall, and what one hit removes has no health to lose."""
        if category in (AVATAR, FIRED):
            return 0
        if category != NPC and self.cost_map.populations[kind] >= WALL_COUNT:
            return 0
        if self.interests[kind].keep or self.cost_map.removes[HIT][kind].value > 0.9:
            return 0
        return WEAR / (1 + self.interests[kind].blows / BLOWS)

    cdef int explore(self) except -1 nogil:
        """Head for the cells never visited, and then for those visited longest ago."""
        cdef const Haunt* haunt
        cdef int cell, cost
        self.cost_map.clear_route(self.route)
        for cell in range(self.cost_map.cell_count):
            haunt = &self.haunts[cell]
            if self.cost_map.cells[cell].entry_cost != UNREACHABLE:
                cost = 2 * self.cost_map.cells[cell].entry_cost + <int>haunt.fatigue
                if haunt.visited_at:
                    cost += 20 + max(0, 80 - (self.now - haunt.visited_at) // 5)
                self.cost_map.add_goal(self.route, cell, cost, cell)
        self.cost_map.spread(self.route)
        self.cost_map.cost_from(self.route, &cell)
        self.goal_cell = self.route[cell].goal if cell >= 0 else -1
        return 0

    cdef void begin(self) noexcept nogil:
        cdef int cell
        self.cost_map.begin()
        self.stock = self.cost_map.real.stock
        self.cost, self.rewarded = self.cost_map.cost_from(self.route, &cell), 0

    cdef float reward(self, Model state) noexcept nogil:
        """For the step that the map has just noted. A win or a loss is the planner's to add."""
        cdef const Stance* before = &self.cost_map.before
        cdef const Stance* after = &self.cost_map.after
        cdef Outcome outcome = state.outcome_of(self.cost_map.player)
        cdef float points = felt(after.score - before.score)
        cdef float worth = felt(max(after.stock - self.stock, 0))
        cdef float pull = 0
        cdef int cell
        cdef bint spent = after.stock < before.stock and self.cost_map.met[TOUCH].count
        if spent or after.stock > self.stock:
            self.stock = after.stock
        if self.cost_map.met[TOUCH].count and after.kind != before.kind:
            worth += FORM * self.is_new(condition_key(state, self.cost_map.player))
            pull = 0 if worth else OLD_FORM
        self.learn(points + worth + pull + BEST_GOAL * (outcome == WIN))
        if outcome == LOSS:
            return 0
        if after.health != before.health:
            worth += vigour(after.health) - vigour(before.health)
        cdef float cost = self.cost_map.cost_from(self.route, &cell)
        if cost < UNREACHABLE:
            worth += STEP * (self.cost - cost) if self.cost < UNREACHABLE else 0
            self.cost = cost
        return points * (self.caution if points < 0 else 1) + worth + self.novelty(state)

    cdef void learn(self, float gain) noexcept nogil:
        cdef const Met* touched = &self.cost_map.met[TOUCH]
        cdef Interest* interest
        cdef int index, health = self.cost_map.after.health
        cdef int healed = health - self.cost_map.before.health
        self.best_health = max(self.best_health, health)
        if self.cost_map.met[HIT].count:
            blame(self.gains[HIT], &self.cost_map.met[HIT], gain)
        elif touched.count and self.cost_map.typical:
            blame(self.gains[TOUCH], touched, gain)
        if touched.count and (healed or health < self.best_health):  # full health hides a cure
            blame(self.heals, touched, healed)
        for index in range(touched.count * self.cost_map.typical):
            interest = &self.interests[touched.kinds[index]]
            interest.trials += interest.trials < ENOUGH_TRIALS

    cdef float novelty(self, Model state) noexcept nogil:
        """For leaving fewer of a kind than there have ever really been; less what that wastes."""
        cdef int manner, index, kind
        cdef float worth = 0
        for manner in range(MANNERS):
            for index in range(self.cost_map.met[manner].count):
                kind = self.cost_map.met[manner].kinds[index]
                if not self.cost_map.removed[manner] >> index & 1:
                    worth += self.wear(kind, state.category_of(kind)) if manner == HIT else 0
                elif manner == HIT and self.interests[kind].keep:
                    worth -= WASTE
                elif self.is_new(population_key(kind, self.cost_map.remaining[kind])):
                    worth += clearing(self.cost_map.populations[kind])
        return worth

    cdef bint is_new(self, uint64_t key) noexcept nogil:
        cdef uint64_t bit = <uint64_t>1 << (key >> 58)
        if self.rewarded & bit or has_key(&self.lived, key):
            return False
        self.rewarded |= bit
        return True
