"""A tennis match, as a forward model and as a Python object."""

from libc.math cimport isfinite
from libc.stdint cimport uint64_t
from libc.string cimport memcmp, memcpy

from edsgym._core.arrays cimport data_of
from edsgym._core.model cimport (
    DRAW, LOSS, UNDECIDED, WIN, Actor, Model, Outcome, Place, let_others_move, outcome_name,
    seed_word,
)
from edsgym._core.rng cimport digest_of, random_below, random_word
from edsgym._core.tennis.layout cimport (
    AT_NET, DECISION_COUNT, ENDING_COUNT, GOOD, NOBODY, OUT, RALLY, RECOVER, RETURN, SERVE, UNASKED,
    WINNER, Match, Runner, Spot, clamp, is_over, to_move,
)
from edsgym._core.tennis.scoring cimport in_tiebreak

import operator
import zlib

import numpy as np

from edsgym._core.display import cell_html
from edsgym._core.tennis.facts import DECISIONS, ENDINGS, FATES, LENGTHS, Hit, Point, Scoreboard

cdef int COLUMNS = 8, ROWS = 10  # of the cells, 2 m wide, that exploring heuristics count


cdef inline int checked_player(object player) except -1:
    if operator.index(player) not in (0, 1):
        raise ValueError(f"the players are 0 and 1, not {player!r}")
    return player


cdef inline void seed_match(Match* match, uint64_t seed) noexcept nogil:
    match.rng = random_word(&seed)
    match.runners[0].style_rng = random_word(&seed)
    match.runners[1].style_rng = random_word(&seed)


cdef class TennisState(Model):
    """TennisState(length="game", seed=0, *, surface="hard", server=None, skill=(1.0, \
1.0), left_handed=(False, False))\n--\n
    Steps from one decision point to the next.

    Args:
        length: "point", "game", "set" or "match", which is the best of three sets.
        server: who serves first; by default, the seed decides.
        skill: each player's, from 0.1 to 10. It divides the errors of aim, and 1 is the tour's.
    """

    cdef Match match

    def __cinit__(self):
        self.action_count, self.player_count, self.cell_count = MENU_SIZE, 2, COLUMNS * ROWS
        self.policy_count, self.horizon = STYLE_COUNT, 2
        self.match.cut_short = True  # until it is set up
        self.match.runners[0].asked = self.match.runners[1].asked = UNASKED

    def __init__(
        self, length="game", seed=0, *,
        surface="hard", server=None, skill=(1.0, 1.0), left_handed=(False, False),
    ):
        cdef TennisState fresh = TennisState.__new__(TennisState)
        cdef Match* match = &fresh.match
        if not isinstance(length, str) or length.lower() not in LENGTHS:
            raise ValueError(f"an episode is one of {', '.join(LENGTHS)}, not {length!r}")
        for pair in (skill, left_handed):
            if not hasattr(pair, "__len__") or len(pair) != 2:
                raise ValueError(f"skills and hands are pairs, one for each player, not {pair!r}")
        for player in range(2):
            if not hasattr(skill[player], "__float__") or not 0.1 <= skill[player] <= 10:
                raise ValueError(f"skill is a number from 0.1 to 10, not {skill[player]!r}")
            match.runners[player].skill = skill[player]
            match.runners[player].left_handed = bool(left_handed[player])
        seed_match(match, seed_word(seed))
        match.surface, match.score.length = surface_named(surface), LENGTHS.index(length.lower())
        match.score.game_server = random_below(&match.rng, 2)
        if server is not None:
            match.score.game_server = checked_player(server)
        match.score.winner = match.last_winner = match.viewer = NOBODY
        match.cut_short = False
        begin_serve(match)
        self.match = match[0]

    cdef Model clone(self):
        cdef TennisState clone = TennisState.__new__(TennisState)
        clone.match = self.match
        return clone

    cdef bint accepts(self, Model other) noexcept:
        return isinstance(other, TennisState)

    cdef int load(self, Model source) except -1 nogil:
        self.match = (<TennisState>source).match
        return 0

    cdef int reseed(self, uint64_t seed) except -1 nogil:
        """Draw new random numbers, and guess at each plan that the viewer cannot see."""
        cdef Match* match = &self.match
        seed_match(match, seed)
        if match.viewer == NOBODY:
            match.viewer = self.mover()
        guess_plans(match, 1 - match.viewer)
        return 0

    cdef int advance(self, int action) except -1 nogil:
        cdef float[ACTION_SIZE] continuous
        play_on(&self.match)
        if not self.ended():
            menu_action(self.match.runners[self.mover()].asked, action, continuous)
            self.answer(continuous)
        return 0

    cdef int legal(self, int* actions) except -1 nogil:
        """KEEP is left out where there is nothing to keep and no later chance to aim."""
        cdef Runner* runner = &self.match.runners[self.mover()]
        cdef bint must_aim = runner.asked in (SERVE, AT_NET) and not runner.has_target
        cdef int index, first = KEEP + must_aim
        for index in range(MENU_SIZE - first):
            actions[index] = first + index
        return MENU_SIZE - first

    cdef int mover(self) noexcept nogil:
        return max(to_move(&self.match), 0)

    cdef int steps_taken(self) noexcept nogil:
        return self.match.decisions

    cdef bint ended(self) noexcept nogil:
        return is_over(&self.match)

    cdef double score_of(self, int player) noexcept nogil:
        return self.match.score.points_won[player] - self.match.score.points_won[1 - player]

    cdef Outcome outcome_of(self, int player) noexcept nogil:
        if self.match.score.winner == NOBODY:
            return DRAW if self.match.cut_short else UNDECIDED
        return WIN if self.match.score.winner == player else LOSS

    cdef Match without_random_state(self) noexcept nogil:
        cdef Match match = self.match
        match.rng = match.runners[0].style_rng = match.runners[1].style_rng = match.viewer = 0
        return match

    cdef uint64_t digest(self) except? 0 nogil:
        cdef Match match = self.without_random_state()
        return digest_of(<char*>&match, sizeof(Match), 0)

    cdef Place place_of(self, int player) noexcept nogil:
        """Places are in centimetres."""
        cdef Spot place = self.match.runners[player].place
        cdef int x = <int>(100 * clamp(place.x, -7.99, 7.99))
        cdef int y = <int>(100 * clamp(place.y, -19, 0))
        return Place(x, y, -y // 200 * COLUMNS + (x + 800) // 200)

    cdef int advise(self, int policy, int* actions) except -1 nogil:
        cdef float[ACTION_SIZE] action
        follow_style(&self.match, self.mover(), policy, action)
        actions[0] = nearest_in_menu(self.match.runners[self.mover()].asked, action)
        return 0

    cdef int obey(self, int policy, Actor others) except -1 nogil:
        cdef float[ACTION_SIZE] action
        play_on(&self.match)
        cdef int player = self.mover()
        if not self.ended():
            follow_style(&self.match, player, policy, action)
            self.answer(action)
        return 0 if others is None else let_others_move(self, player, others)

    cdef int stops(self) noexcept nogil:
        """A rollout may stop after a point, or a shot of the mover's that will land in."""
        if is_between_points(&self.match):
            return self.horizon
        return self.match.runners[self.mover()].asked == RECOVER and self.match.shot.fate == GOOD

    cdef int decision_kind(self) noexcept nogil:
        cdef int decision = self.match.runners[self.mover()].asked
        cdef bint special = self.match.shots == 1 if decision >= RETURN else self.match.second_serve
        return max(2 * decision + special, 0)

    cdef int suppose(self, int player, int policy) except -1 nogil:
        suppose_plans(&self.match, player, policy)
        return 0

    cdef int compare(self, Model real, int player, float* agreements) except -1 nogil:
        return compare_play(&self.match, &(<TennisState>real).match, player, agreements)

    cdef void answer(self, const float* action) noexcept nogil:
        decide(&self.match, action)
        play_on(&self.match)

    cdef void follow_scripts(self, int first, int second) noexcept nogil:
        """Play on for as long as the mover has a style, which is a number from 0 up."""
        cdef float[ACTION_SIZE] action
        cdef int style
        play_on(&self.match)
        while not self.ended():
            style = second if self.mover() else first
            if style < 0:
                return
            consult_script(&self.match, self.mover(), style, action)
            self.answer(action)

    cdef int expect_decision(self) except -1:
        if self.ended():
            raise RuntimeError("the match is over")
        if to_move(&self.match) == NOBODY:
            raise RuntimeError("no decision is due; run frames until one is")
        return 0

    def step(self, action, /, *, bint run=True):
        """Answer with a discrete action, five numbers or None (no tap), and run to the next.

        With `run=False` no frame is played.
        """
        self.respond(action, run)

    cdef int respond(self, action, bint run) except -1:
        cdef float[ACTION_SIZE] numbers
        if action is not None:
            read_action(self.match.runners[self.mover()].asked, action, numbers)
        self.expect_decision()
        decide(&self.match, NULL if action is None else &numbers[0])
        if run:
            play_on(&self.match)
        return 0

    def apply(self, action, /):
        """Play the mover's action, as `step` does."""
        self.respond(action, True)

    def run_scripts(self, first=None, second=None):
        """Let numbered styles play until a player without one is to move, or to the end."""
        self.follow_scripts(
            -1 if first is None else checked_style(first),
            -1 if second is None else checked_style(second),
        )

    def scripted_action(self, style):
        """What `run_scripts` would do next, from the same random numbers, which this uses up."""
        cdef float[ACTION_SIZE] action
        consult_script(&self.match, self.mover(), checked_style(style), action)
        return action

    def run_frame(self):
        """Play a sixtieth of a second, unless a decision is due or the match is over."""
        if to_move(&self.match) == NOBODY and not self.ended():
            play_frame(&self.match)

    def tap(self, player, double x, double y):
        """Tap the court at any time. Returns ("destination" or "target", x, y), or None."""
        cdef Spot spot = Spot(x, y)
        cdef int who = checked_player(player)
        if not (isfinite(x) and isfinite(y)):
            raise ValueError(f"a tap must be finite, not {(x, y)}")
        cdef int effect = 0 if self.ended() else tap(&self.match, who, &spot)
        return (("destination", "target")[effect - 1], spot.x, spot.y) if effect else None

    def award_point(self, player):
        """Give a player the point, as an umpire might."""
        cdef int winner = checked_player(player)
        if self.ended():
            raise RuntimeError("the match is over")
        end_point(&self.match, winner, WINNER)

    def observe(self, player=None):
        """Return a new observation for a player; by default, for the one to move."""
        observation = np.empty(OBSERVATION_SIZE, np.float32)
        cdef int viewer = self.mover() if player is None else checked_player(player)
        observe(&self.match, viewer, <float*>data_of(observation))
        return observation

    def copy(self, seed=None):
        """Copy it exactly; or with `seed`, to look ahead on, as `seen_by` the mover does."""
        return self.clone() if seed is None else self.seen_by(self.mover(), seed)

    def seen_by(self, player, seed=None):
        """Copy it with other random numbers, and guesses for the opponent's target and run."""
        cdef TennisState copy = self.clone()
        copy.match.viewer = checked_player(player)
        copy.reseed(0 if seed is None else seed_word(seed))
        copy.match.viewer = NOBODY
        return copy

    def legal_actions(self, player):
        """List the discrete actions that throw no shot away. Only the mover has any."""
        return self.actions if checked_player(player) == to_move(&self.match) else ()

    def __eq__(self, other):
        if not isinstance(other, TennisState):
            return NotImplemented
        cdef Match mine = self.without_random_state()
        cdef Match theirs = (<TennisState>other).without_random_state()
        return memcmp(&mine, &theirs, sizeof(Match)) == 0

    def __hash__(self):
        return hash(self.key())

    @property
    def movers(self):
        if self.ended() or to_move(&self.match) == NOBODY:
            return ()
        return (1,) if self.mover() else (0,)

    @property
    def scores(self):
        """Each player's score is its points won less its points lost."""
        return self.score_of(0), self.score_of(1)

    @property
    def outcomes(self):
        return outcome_name(self.outcome_of(0)), outcome_name(self.outcome_of(1))

    @property
    def player(self):
        """Who is to move, or None."""
        return None if to_move(&self.match) == NOBODY else self.mover()

    @property
    def decision(self):
        """The name of the decision that is due, or None."""
        return None if self.player is None else DECISIONS[self.match.runners[self.mover()].asked]

    @property
    def actions(self):
        cdef int[MENU_SIZE] actions
        return tuple([actions[index] for index in range(self.legal(actions))])

    @property
    def winner(self):
        """None until the end, and after a rally that was cut short."""
        return None if self.match.score.winner == NOBODY else self.match.score.winner

    @property
    def surface(self):
        ground = self.match.surface.restitution, self.match.surface.friction
        return "clay" if ground == SURFACES["clay"] else "hard"

    @property
    def frames(self):
        """All the frames played, and those of them with the ball in play."""
        return self.match.frames, self.match.flight_frames

    @property
    def points_won(self):
        return self.match.score.points_won[0], self.match.score.points_won[1]

    @property
    def score(self):
        score = self.match.score
        return Scoreboard(
            tuple(score.sets), tuple(score.games), tuple(score.points),
            in_tiebreak(&self.match.score), self.match.server,
            bool(self.match.ad_side), bool(self.match.second_serve),
        )

    @property
    def hit(self):
        """The shot in flight, in its hitter's frame, or None before a serve."""
        if self.match.stage != RALLY:
            return None
        shot = self.match.shot
        return Hit(
            self.match.hitter, self.match.shots, (shot.origin.x, shot.origin.y),
            (shot.target.x, shot.target.y), (shot.landing.x, shot.landing.y),
            FATES[shot.fate], shot.speed, bool(shot.volley),
        )

    @property
    def last_point(self):
        if self.match.last_winner == NOBODY:
            return None
        return Point(self.match.last_winner, ENDINGS[self.match.last_ending], self.match.last_shots)

    def _repr_html_(self):
        return cell_html("tennis_state", self)

    def __repr__(self):
        return "<TennisState at tick {}, points won {} to {}>".format(self.tick, *self.points_won)

    def __reduce__(self):
        data = (<char*>&self.match)[:sizeof(Match)]
        return TennisState, (), (_FORMAT, data, zlib.crc32(data), self.context)

    def __setstate__(self, saved):
        cdef Match match
        version, data, checksum, self.context = saved
        if version != _FORMAT:
            raise ValueError(f"this tennis state has format {version!r}, and not {_FORMAT}")
        if type(data) is not bytes or len(data) != sizeof(Match) or zlib.crc32(data) != checksum:
            raise ValueError("this tennis state is damaged")
        memcpy(&match, <char*>data, sizeof(Match))
        if not is_sound(&match):
            raise ValueError("this tennis state is damaged")
        self.match = match


_FORMAT = 1


cdef bint is_sound(const Match* match) noexcept:
    """Whether all that serves as an index or bounds a loop is in range."""
    return (
        0 <= (match.server | match.hitter | match.score.game_server) <= 1
        and NOBODY <= match.viewer <= 1
        and UNASKED <= match.runners[0].asked < DECISION_COUNT
        and UNASKED <= match.runners[1].asked < DECISION_COUNT
        and 0 <= match.last_ending < ENDING_COUNT
        and 0 <= match.shot.fate <= OUT
        and 0 <= match.clock < 10_000
        and match.shot.dead_frame < 10_000
    )
