"""The ball in the air and on the ground."""

from libc.math cimport fabs

from edsgym._core.tennis.layout cimport BALL_RADIUS, FRAME, Ball, Spot, Surface, clamp, norm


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


cdef bint aim(Spot start, double height, Spot target, Stroke stroke, Launch* launch) noexcept nogil
cdef Stroke rally_stroke(double speed, Spot start, Spot target) noexcept nogil
cdef Surface surface_named(object name) except *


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
