"""What a voice or a heuristic written in Python sees of a game."""

from libc.stdint cimport uint64_t

from edsgym._core.rng cimport random_below, random_unit, random_word

CATEGORIES = ("avatar", "resource", "portal", "npc", "static", "fired", "movable")


cdef class View:
    """View(state, seed=0, game=None)\n--\n
    A private copy of a game, with random numbers of its own, and no names or rules in it.

    All that a voice leaves to chance should come from `random` and `choice`, so that the agent's
    seed repeats a run.
    """

    def __init__(self, Model state not None, seed=0, game=None):
        self.rng, self._game = seed_word(seed), game
        self.model = state.clone()
        self.model.reseed(random_word(&self.rng))
        self.player = self.model.mover()

    cdef Model live(self):
        if self.model is None:
            raise RuntimeError("a heuristic's view lasts for one call; keep view.copy() instead")
        return self.model

    def copy(self):
        """An independent copy, whose future is drawn afresh."""
        cdef View copy = View(self.live(), random_word(&self.rng), self._game)
        copy.player = self.player
        return copy

    def step(self, int action):
        """Play one of `actions`."""
        if self.borrowed:
            raise RuntimeError("a heuristic cannot step the search's own state; step view.copy()")
        if not 0 <= action < self.live().action_count:
            raise ValueError(f"{action} is not among the actions {self.actions}")
        self.model.advance(action)

    def key(self):
        """A number for transposition tables: equal where moves and luck give the same future."""
        return self.live().digest()

    def observation(self):
        """What the player would observe here, as its environment would give it."""
        if self._game is None:
            raise RuntimeError("this view was made without a game, so it has no observations")
        return self._game.observe(self.live().state, self.player)

    def _model(self):
        return self.live().clone()

    def random(self):
        """A float from 0 up to 1."""
        return random_unit(&self.rng)

    def choice(self, options):
        """One item of a sequence, at random."""
        return options[random_below(&self.rng, len(options))]

    @property
    def actions(self):
        return listed_actions(self.live())

    @property
    def turn_length(self):
        """How many decisions are left of this turn, where a player makes several together."""
        return self.live().turn_length()

    @property
    def idle_action(self):
        """The action that does nothing, or None if the world has none."""
        cdef Model model = self.live()
        return model._listed((model.idle_action,))[0] if model.idle_action >= 0 else None

    @property
    def tick(self):
        return self.live().steps_taken()

    @property
    def over(self):
        return self.live().ended()

    @property
    def score(self):
        return self.live().score_of(self.player)

    @property
    def outcome(self):
        """"win", "loss" or "draw", and None while undecided."""
        return outcome_name(self.live().outcome_of(self.player))

    @property
    def position(self):
        """The avatar's (x, y), in pixels."""
        cdef Place place = self.live().place_of(self.player)
        return place.x, place.y

    @property
    def cell(self):
        """A number for the avatar's cell, or None off the map."""
        cdef Place place = self.live().place_of(self.player)
        return None if place.cell == OFF_MAP else place.cell

    @property
    def facing(self):
        """The (x, y) that the avatar points along, with y downwards; None if it has no facing."""
        cdef Facing way = self.live().facing_of(self.player)
        return (way.x, way.y) if way.x or way.y else None

    @property
    def health(self):
        return self.live().condition_of(self.player).health

    @property
    def resources(self):
        """The avatar's count of each resource."""
        cdef Model model = self.live().clone()
        cdef Condition avatar = model.condition_of(self.player)
        return tuple([avatar.holdings[slot] for slot in range(avatar.slots)])

    def sprites(self):
        """(kind, category, x, y) for each sprite that the game does not hide. Kinds are numbers."""
        cdef Model model = self.live().clone()  # another thread may step the original meanwhile
        cdef bytearray room
        cdef Sighting* seen
        cdef int kind, index
        found = []
        for kind in range(model.kind_count):
            room = bytearray(model.population(kind) * sizeof(Sighting))
            seen = <Sighting*><char*>room
            for index in range(model.sightings(kind, seen)):
                found.append((kind, CATEGORIES[seen[index].category], seen[index].x, seen[index].y))
        return found

    def touches(self):
        """(kind, fired) for each kind that the avatar, or its shot, met in the last step."""
        cdef Model model = self.live().clone()
        cdef const Touch* met
        cdef int count = model.touches(&met)
        return [(met[index].kind, met[index].fired != 0) for index in range(count)]


def random_decision(Model model not None, uint64_t seed):
    """Return what `Random()` chooses when it is consulted on `View(model, seed)`, with no copies.

    Also returns whether the game is over, in which case the action is the first that is listed.
    """
    cdef bytearray room = bytearray(model.action_count * sizeof(int))
    cdef int* actions = <int*><char*>room
    cdef int index, count = model.legal(actions)
    if count < 1:
        raise ValueError("the mover has no legal action")
    if model.ended():
        return actions[0], True
    for _ in range(2):  # each view reseeds its model, and then seeds its copy or the planner
        random_word(&seed)
        seed = random_word(&seed)
    for _ in range(2):  # the planner seeds its heuristic and its first simulation
        random_word(&seed)
    for index in range(count if count > 1 else 0):
        if actions[index] == model.idle_action:
            actions[index] = actions[0]
            actions, count = actions + 1, count - 1
            break
    return actions[random_below(&seed, count)], False
