"""The course of a point, frame by frame."""

from libc.string cimport memset

from edsgym._core.tennis.layout cimport (
    ACE, AT_NET, BASELINE, DOUBLE_FAULT, GOOD, HIT_OUT, INTO_NET, NETTED, NOBODY, PREPARE, RALLY,
    SERVE, SERVE_STARTS, TOSS, UNASKED, WALK, WINNER, Chase, Match, Runner, Shot, Spot, is_over,
    norm, shot_position, to_move, turned,
)
from edsgym._core.tennis.running cimport REACH, REACTION_FRAMES, has_arrived, hurry, run
from edsgym._core.tennis.scoring cimport award_point, next_server, points_played

cdef int SETTLING_FRAMES = 60, TOSS_FRAMES = 36, SERVE_CLOCK = 25 * 60
cdef int LONGEST_RALLY = 200


cdef inline void stand(Runner* runner, double x, double y, int asked) noexcept nogil:
    runner.place = runner.destination = Spot(x, y)
    runner.velocity = runner.target = Spot(0, 0)
    runner.has_target, runner.aimed_frame, runner.asked = False, 0, asked


cdef void begin_serve(Match* match) noexcept nogil:
    match.server, match.ad_side = next_server(&match.score), points_played(&match.score) & 1
    match.stage, match.hitter = WALK, match.server
    match.clock = match.shots = match.server_moved = 0
    memset(&match.shot, 0, sizeof(Shot))
    memset(&match.chase, 0, sizeof(Chase))
    cdef double side = -1 if match.ad_side else 1
    stand(&match.runners[match.server], side, -BASELINE - 0.1, SERVE)
    stand(&match.runners[1 - match.server], 2.8 * side, -12.5, PREPARE)


cdef void end_point(Match* match, int winner, int ending) noexcept nogil:
    match.last_winner, match.last_ending, match.last_shots = winner, ending, match.shots
    match.second_serve = False
    award_point(&match.score, winner)
    if is_over(match):
        match.runners[0].asked = match.runners[1].asked = UNASKED
    else:
        begin_serve(match)


cdef inline void fault(Match* match) noexcept nogil:
    if match.second_serve:
        end_point(match, 1 - match.server, DOUBLE_FAULT)
    else:
        match.second_serve = True
        begin_serve(match)


cdef inline void serving_frame(Match* match) noexcept nogil:
    cdef Runner* server = &match.runners[match.server]
    cdef Runner* receiver = &match.runners[1 - match.server]
    run(server)
    run(receiver)
    if match.stage == TOSS:
        if match.clock >= TOSS_FRAMES:
            hit_serve(match)
    elif server.has_target and match.clock >= SETTLING_FRAMES and has_arrived(server):
        match.stage, match.clock, receiver.asked = TOSS, 0, SERVE_STARTS
    elif match.clock >= SERVE_CLOCK:
        fault(match)


cdef inline bint can_hit(const Match* match, const Runner* chaser) noexcept nogil:
    cdef Spot ball = turned(shot_position(&match.shot, match.shot.ball.along))
    if not LOWEST_CONTACT <= match.shot.ball.z <= HIGHEST_CONTACT:
        return False
    return norm(ball.x - chaser.place.x, ball.y - chaser.place.y) <= REACH


cdef inline void rally_frame(Match* match) noexcept nogil:
    cdef Shot* shot = &match.shot
    cdef Runner* chaser = &match.runners[1 - match.hitter]
    cdef double bounced_at
    match.flight_frames += 1
    fly(&shot.ball, match.surface, &bounced_at)
    run(&match.runners[match.hitter])
    if match.clock <= REACTION_FRAMES or shot.fate != GOOD:
        run(chaser)
    else:
        hurry(chaser, match.chase.stance, match.chase.frame - match.clock + 1)
    if match.clock >= shot.dead_frame:
        if shot.fate == GOOD:
            end_point(match, match.hitter, ACE if match.shots == 1 else WINNER)
        elif match.shots == 1:
            fault(match)
        else:
            end_point(match, 1 - match.hitter, INTO_NET if shot.fate == NETTED else HIT_OUT)
    elif match.clock == shot.net_frame:
        chaser.asked = AT_NET
    elif match.clock >= match.chase.frame and chaser.has_target and can_hit(match, chaser):
        if match.shots < LONGEST_RALLY:
            hit_return(match)
        else:
            match.cut_short = True


cdef void play_frame(Match* match) noexcept nogil:
    match.frames += 1
    match.clock += 1
    if match.stage == RALLY:
        rally_frame(match)
    else:
        serving_frame(match)


cdef void play_on(Match* match) noexcept nogil:
    """Run frames up to the next decision point, or the end."""
    while to_move(match) == NOBODY and not is_over(match):
        play_frame(match)
