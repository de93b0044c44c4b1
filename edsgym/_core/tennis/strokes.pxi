"""Hitting the ball: the error of a stroke, where it will land, and where the opponent meets it."""

from libc.math cimport INFINITY, M_PI, atan, atan2, cos, fabs, sin

from edsgym._core.tennis.layout cimport (
    BACK_FENCE, BALL_RADIUS, BASELINE, FRAME, GOOD, NETTED, OUT, RALLY, RECOVER, RETURN,
    SERVICE_LINE, SIDELINE, SIDE_FENCE, Ball, Chase, Match, Runner, Shot, Spot, clamp, gaussian,
    net_height, norm, shot_position, turned,
)
from edsgym._core.tennis.running cimport REACH, REACTION_FRAMES, run, running_range


cdef extern from *:
    """
    #define LOWEST_CONTACT 0.2
    #define HIGHEST_CONTACT 2.6
    #define SERVE_HEIGHT 2.85
    """
    const double LOWEST_CONTACT, HIGHEST_CONTACT, SERVE_HEIGHT


cdef int LONGEST_FLIGHT = 600  # frames
cdef double ARM = 0.7  # how far from the ball a player likes to stand

# Aiming errors are standard deviations of the elevation, in degrees.
cdef double RALLY_ERROR = 1.2, SERVE_ERROR = 0.85


cdef void hit_serve(Match* match) noexcept nogil:
    cdef Stroke stroke = Stroke(51, 1000 * RPM, 0.15)
    if match.second_serve:
        stroke = Stroke(42, 3000 * RPM, 0.25)
    match.shot.volley = False
    cdef Spot start = match.runners[match.server].place
    strike(match, match.server, start, SERVE_HEIGHT, stroke, SERVE_ERROR)


cdef void hit_return(Match* match) noexcept nogil:
    """A shot is less accurate if aimed late, on the run, on the backhand or off a fast ball."""
    cdef int player = 1 - match.hitter
    cdef Runner* runner = &match.runners[player]
    cdef Ball ball = match.shot.ball
    cdef Spot start = turned(shot_position(&match.shot, ball.along))
    cdef double late = <double>runner.aimed_frame / match.clock, stretch = match.chase.stretch
    cdef double error = RALLY_ERROR * (1 + 0.6 * late) * (1 + 0.5 * stretch)
    error *= 1 + 0.125 * max(match.shot.speed - 38, 0)
    if (start.x < runner.place.x) != runner.left_handed:
        error *= 1.15
    match.shot.volley = match.clock < match.shot.bounce_frame
    cdef double speed = (28 if match.shot.volley else 32) * (1 - 0.3 * stretch)
    strike(match, player, start, ball.z, rally_stroke(speed, start, runner.target), error)


cdef void strike(
    Match* match, int player, Spot start, double height, Stroke stroke, double error
) noexcept nogil:
    cdef Runner* runner = &match.runners[player]
    cdef Shot* shot = &match.shot
    cdef Launch launch
    cdef double bearing = atan2(runner.target.x - start.x, runner.target.y - start.y)
    cdef double speed = 5, elevation = -0.5  # a shot that cannot be made goes nowhere
    error *= M_PI / 180 / runner.skill
    if aim(start, height, runner.target, stroke, &launch):
        speed = launch.speed * (1 + 0.03 * gaussian(&match.rng))
        elevation = clamp(atan(launch.slope) + error * gaussian(&match.rng), -1.4, 1.4)
        bearing = clamp(bearing + 1.5 * error * gaussian(&match.rng), -1.55, 1.55)
    shot.ball = Ball(
        0, height, speed * cos(elevation), speed * sin(elevation),
        stroke.spin * speed / stroke.speed, AIR,
    )
    shot.origin = start
    shot.heading = Spot(sin(bearing), cos(bearing))
    shot.target = runner.target
    shot.speed = speed
    match.stage, match.clock, match.hitter = RALLY, 0, player
    match.shots += 1
    runner.has_target, runner.destination, runner.asked = False, runner.place, RECOVER
    match.runners[1 - player].asked = RETURN
    foresee(match)


cdef inline bint lands_in(const Match* match, Spot landing) noexcept nogil:
    """A ball that touches a line is in. A serve from the right must land on the left."""
    if fabs(landing.x) > SIDELINE + BALL_RADIUS:
        return False
    if match.shots > 1:
        return landing.y <= BASELINE + BALL_RADIUS
    cdef double across = landing.x if match.ad_side else -landing.x
    return landing.y <= SERVICE_LINE + BALL_RADIUS and across >= -BALL_RADIUS


cdef void foresee(Match* match) noexcept nogil:
    """Fly a copy of the ball until it is dead, and choose the best frame for meeting it."""
    cdef Shot* shot = &match.shot
    cdef Runner chaser = match.runners[1 - match.hitter]
    cdef Ball before, ball = shot.ball
    cdef Spot place
    cdef double share, bounced_at = 0, lowest_cost = INFINITY
    cdef double to_net = -shot.origin.y / shot.heading.y
    cdef bint bounced
    cdef int _, frame
    for _ in range(REACTION_FRAMES):  # until it reacts, it runs on as it was
        run(&chaser)
    match.chase.contact = match.chase.stance = chaser.place
    match.chase.height, match.chase.stretch, match.chase.frame = 1, 1, LONGEST_FLIGHT
    shot.fate, shot.net_frame, shot.bounce_frame = GOOD, LONGEST_FLIGHT, LONGEST_FLIGHT
    for frame in range(1, LONGEST_FLIGHT):
        before, shot.dead_frame = ball, frame
        bounced = fly(&ball, match.surface, &bounced_at)
        if before.along < to_net <= ball.along:
            place = shot_position(shot, to_net)
            share = (to_net - before.along) / (ball.along - before.along)
            if before.z + share * (ball.z - before.z) < net_height(place.x) + BALL_RADIUS:
                shot.fate, shot.landing = NETTED, place
                break
            shot.net_frame = frame
        if bounced:
            if frame > shot.bounce_frame:
                break
            shot.bounce_frame, shot.landing = frame, shot_position(shot, bounced_at)
            if bounced_at < to_net or not lands_in(match, shot.landing):
                shot.fate = NETTED if bounced_at < to_net else OUT
                break
        if frame <= shot.net_frame:
            continue
        place = turned(shot_position(shot, ball.along))
        if frame >= shot.bounce_frame:
            if place.y < -BACK_FENCE or fabs(place.x) > SIDE_FENCE:
                break
        elif match.shots == 1 or place.y < -SERVICE_LINE:
            continue
        if LOWEST_CONTACT <= ball.z <= HIGHEST_CONTACT:
            lowest_cost = consider(&match.chase, &chaser, place, ball.z, frame, lowest_cost)
    if shot.fate != GOOD:  # a player lets a bad ball go
        match.chase.frame = LONGEST_FLIGHT


cdef inline double consider(
    Chase* chase, const Runner* chaser, Spot contact, double height, int frame, double lowest_cost
) noexcept nogil:
    """Prefer a contact that can be reached, about a metre high, with little running."""
    cdef double x = contact.x - chaser.place.x, y = contact.y - chaser.place.y
    cdef double gap = norm(x, y) + 1e-9, cost = fabs(height - 1) + 0.3 * gap
    if cost >= lowest_cost:
        return lowest_cost
    cdef Spot way = Spot(x / gap, y / gap)
    cdef double span = running_range(chaser.velocity, way, max(frame - REACTION_FRAMES, 0) * FRAME)
    cdef double shortfall = gap - span - (REACH - 0.1)
    cdef double stretch = clamp((gap - ARM) / max(span + REACH - ARM, 0.1), 0, 1)
    cost = 100 + shortfall if shortfall > 0 else cost + stretch
    if cost >= lowest_cost:
        return lowest_cost
    cdef double arm = min(ARM, gap) * (1 - stretch)
    chase.contact = contact
    chase.stance = Spot(contact.x - arm * way.x, contact.y - arm * way.y)
    chase.height, chase.stretch, chase.frame = height, stretch, frame
    return cost
