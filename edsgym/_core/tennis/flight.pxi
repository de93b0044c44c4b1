"""Finding the launch that lands a ball on its target."""

from libc.math cimport atan, cos, fabs, sin, sqrt

from edsgym._core.tennis.layout cimport (
    BALL_RADIUS, FRAME, Ball, Spot, Surface, clamp, net_height, norm,
)


cdef extern from *:
    """
    #define GRAVITY 9.81
    #define DRAG 0.507
    #define AIR (1.21 * 3.141592653589793 * 0.0335 * 0.0335 / (2 * 0.0577))
    #define RPM (0.0335 * 2 * 3.141592653589793 / 60)
    """
    const double GRAVITY, DRAG, AIR
    const double RPM  # the speed of the ball's surface at one turn a minute


cdef struct Stroke:
    double speed, spin, clearance  # the most speed, the spin at that speed, and room over the net


cdef struct Launch:
    double speed, slope


cdef inline Spot acceleration(double u, double w, double spin, double air) noexcept nogil:
    """Gravity, drag, and lift with the coefficient S / (1 + 2 S), where S is spin / speed."""
    cdef double speed = norm(u, w), pull = air * speed
    cdef double lift = spin / (speed + 2 * fabs(spin) + 1e-12)
    return Spot(pull * (lift * w - DRAG * u), -GRAVITY - pull * (lift * u + DRAG * w))


cdef inline void glide(Ball* ball, double seconds) noexcept nogil:
    """One step of the midpoint rule."""
    cdef Spot change = acceleration(ball.u, ball.w, ball.spin, ball.air)
    cdef double u = ball.u + change.x * (seconds / 2), w = ball.w + change.y * (seconds / 2)
    change = acceleration(u, w, ball.spin, ball.air)
    ball.along, ball.z = ball.along + u * seconds, ball.z + w * seconds
    ball.u, ball.w = ball.u + change.x * seconds, ball.w + change.y * seconds


cdef inline void bounce(Ball* ball, Surface surface) noexcept nogil:
    """Friction slows the ball and spins it, until it rolls or leaves the ground still sliding."""
    cdef double grip = surface.friction * (1 + surface.restitution) * fabs(ball.w)
    cdef double loss = clamp(0.355 * (ball.u - ball.spin), -grip, grip)
    ball.u, ball.w = ball.u - loss, surface.restitution * fabs(ball.w)
    ball.spin += loss / 0.55


cdef inline bint fly(Ball* ball, Surface surface, double* bounced_at) noexcept nogil:
    """Move on one frame. If the ball bounces in it, say how far along."""
    cdef Ball before = ball[0]
    glide(ball, FRAME)
    if ball.z >= BALL_RADIUS:
        return False
    cdef double share = clamp((before.z - BALL_RADIUS) / (before.z - ball.z), 0, 1)
    ball[0] = before
    glide(ball, share * FRAME)
    ball.z, bounced_at[0] = BALL_RADIUS, ball.along
    bounce(ball, surface)
    glide(ball, (1 - share) * FRAME)
    ball.z = max(ball.z, BALL_RADIUS)
    return True


cdef double STEEPEST = 2.747  # the slope of 70 degrees
cdef double TOLERANCE = 0.002  # of height

SURFACES = {"hard": (0.80, 0.7), "clay": (0.85, 0.8)}


cdef Surface surface_named(object name) except *:
    if not isinstance(name, str) or name.lower() not in SURFACES:
        raise ValueError(f"the surface is 'hard' or 'clay', not {name!r}")
    restitution, friction = SURFACES[name.lower()]
    return Surface(restitution, friction)


cdef Stroke rally_stroke(double speed, Spot start, Spot target) noexcept nogil:
    """However weak a shot, it has the speed to carry to its target."""
    speed = max(speed, norm(target.x - start.x, target.y - start.y) + 3)
    return Stroke(speed, 2000 * RPM * speed / 32, 0.35)


cdef inline Ball per_metre(const Ball* ball, const Ball* rate, double metres) noexcept nogil:
    """How z, u and w change for each metre along, `metres` ahead of `ball` at the given rate."""
    cdef double u = max(ball.u + rate.u * metres, 0.1), w = ball.w + rate.w * metres
    cdef Spot change = acceleration(u, w, ball.spin, ball.air)
    cdef double seconds = 1 / u
    return Ball(1, w * seconds, change.x * seconds, change.y * seconds, 0, 0)


cdef inline void carry(Ball* ball, double metres) noexcept nogil:
    """Runge-Kutta steps in distance: a few do the work of dozens of frames."""
    cdef int _, steps = 1 if fabs(ball.w) < 0.3 * ball.u else 4
    cdef Ball a, b, c, d
    metres /= steps
    for _ in range(steps):
        a = per_metre(ball, ball, 0)
        b = per_metre(ball, &a, metres / 2)
        c = per_metre(ball, &b, metres / 2)
        d = per_metre(ball, &c, metres)
        ball.z += metres / 6 * (a.z + 2 * (b.z + c.z) + d.z)
        ball.u += metres / 6 * (a.u + 2 * (b.u + c.u) + d.u)
        ball.w += metres / 6 * (a.w + 2 * (b.w + c.w) + d.w)


cdef bint aim(Spot start, double height, Spot target, Stroke stroke, Launch* launch) noexcept nogil:
    """The fastest launch that clears the net and lands on target. False if there is none.

    A ball falls below its line of aim by a drop that hardly depends on the slope, and whose part
    due to gravity goes with 1 / speed^2. So each trial flight gives two linear equations, one at
    the net and one at the target, for the next slope and speed.
    """
    if not start.y < 0 < target.y:
        return False
    cdef double far = norm(target.x - start.x, target.y - start.y)
    cdef double share = start.y / (start.y - target.y), near = share * far
    cdef double tape = net_height(start.x + share * (target.x - start.x))
    cdef double rise_near = tape + BALL_RADIUS + stroke.clearance - height
    cdef double rise_far = BALL_RADIUS - height
    cdef double spin_ratio = stroke.spin / stroke.speed, speed = stroke.speed
    cdef double slope = rise_far / far + 0.9 * GRAVITY * far / (speed * speed)
    cdef double u, drop_near, drop_far, room, weight, determinant, stretch, slower
    cdef Ball ball
    cdef int _
    for _ in range(40):
        u = speed / norm(1, slope)
        ball = Ball(0, 0, u, u * slope, spin_ratio * speed, AIR)
        carry(&ball, near)
        drop_near, room = near * slope - ball.z, ball.z - rise_near
        carry(&ball, far - near)
        drop_far = far * slope - ball.z
        if fabs(ball.z - rise_far) < TOLERANCE and room > -TOLERANCE:
            if speed == stroke.speed or room < TOLERANCE:
                launch.speed, launch.slope = speed, slope
                return slope <= STEEPEST
        weight = GRAVITY / (GRAVITY + 0.8 * AIR * speed * speed * spin_ratio / (1 + 2 * spin_ratio))
        determinant = far * drop_near - near * drop_far
        stretch = (near * rise_far - far * rise_near) / determinant
        slope = clamp((drop_near * rise_far - drop_far * rise_near) / determinant, -9, 2 * STEEPEST)
        slower = max((stretch - 1) / weight + 1, 0.01)
        if u * norm(1, slope) < stroke.speed * sqrt(slower):
            speed = u * norm(1, slope) / sqrt(slower)
        else:
            stretch = 1 - weight + weight * (speed / stroke.speed) ** 2
            speed, slope = stroke.speed, (rise_far + stretch * drop_far) / far
    return False


def launch(double x, double y, double height, double target_x, double target_y):
    """The (speed, elevation in radians, rpm) of a rally shot, or None if it cannot be made."""
    cdef Spot start = Spot(x, y), target = Spot(target_x, target_y)
    cdef Stroke stroke = rally_stroke(32, start, target)
    cdef Launch found
    if not aim(start, height, target, stroke, &found):
        return None
    return found.speed, atan(found.slope), stroke.spin / RPM * found.speed / stroke.speed


def trajectory(
    double height, double speed, double elevation, double rpm=0, *,
    int frames=120, surface="hard", bint vacuum=False,
):
    """(distance, height, speed along, speed up, rpm) in each frame, and each bounce's distance."""
    if not 0 <= frames <= 100_000:
        raise ValueError(f"frames must be from 0 to 100,000, not {frames}")
    cdef Surface ground = surface_named(surface)
    cdef Ball ball = Ball(
        0, height, speed * cos(elevation), speed * sin(elevation), rpm * RPM, 0 if vacuum else AIR
    )
    cdef double bounced_at = 0
    path, bounces = [(ball.along, ball.z, ball.u, ball.w, rpm)], []
    for _ in range(frames):
        if fly(&ball, ground, &bounced_at):
            bounces.append(bounced_at)
        path.append((ball.along, ball.z, ball.u, ball.w, ball.spin / RPM))
    return path, bounces
