"""How players run, and how far they can get in time."""

from libc.math cimport sqrt

from edsgym._core.tennis.layout cimport (
    BACK_FENCE, FRAME, SIDE_FENCE, Runner, Spot, clamp, norm,
)


cdef extern from *:
    """
    #define TOP_SPEED 5.5
    #define SPRINT 8.0
    #define REACH 1.3
    #define REACTION_FRAMES 12
    """
    const double TOP_SPEED, SPRINT, REACH  # SPRINT is the acceleration
    const int REACTION_FRAMES


cdef inline void steer(Runner* runner, double x, double y) noexcept nogil:
    """One frame of changing the velocity towards (x, y)."""
    x, y = x - runner.velocity.x, y - runner.velocity.y
    cdef double squared = x * x + y * y, most = SPRINT * FRAME
    cdef double share = 1 if squared <= most * most else most / sqrt(squared)
    runner.velocity.x += share * x
    runner.velocity.y += share * y
    runner.place.x = clamp(runner.place.x + runner.velocity.x * FRAME, -SIDE_FENCE, SIDE_FENCE)
    runner.place.y = clamp(runner.place.y + runner.velocity.y * FRAME, -BACK_FENCE, -0.3)


cdef inline bint has_arrived(const Runner* runner) noexcept nogil:
    cdef double x = runner.destination.x - runner.place.x, y = runner.destination.y - runner.place.y
    return x * x + y * y < 1e-6 and runner.velocity.x == 0 and runner.velocity.y == 0


cdef inline void run(Runner* runner) noexcept nogil:
    """One frame towards the destination, braking in time to stop there."""
    cdef double x = runner.destination.x - runner.place.x, y = runner.destination.y - runner.place.y
    cdef double gap, pace
    if x * x + y * y < 1e-6:
        steer(runner, 0, 0)
    else:
        gap = norm(x, y)
        pace = min(TOP_SPEED, sqrt(1.6 * SPRINT * gap), 0.5 * gap / FRAME) / gap
        steer(runner, x * pace, y * pace)


cdef inline void hurry(Runner* runner, Spot stance, int frames_left) noexcept nogil:
    """One frame of a run that is to be at `stance` when the ball comes."""
    cdef double x = stance.x - runner.place.x, y = stance.y - runner.place.y
    cdef double pace = 2 / (max(frames_left, 6) * FRAME), squared = x * x + y * y
    if squared * pace * pace > TOP_SPEED * TOP_SPEED:
        pace = TOP_SPEED / sqrt(squared)
    steer(runner, x * pace, y * pace)


cdef inline double running_range(Spot velocity, Spot way, double seconds) noexcept nogil:
    """How far a runner gets in the unit direction `way`; less if it starts on the wrong foot."""
    cdef double start = velocity.x * way.x + velocity.y * way.y
    cdef double turn = norm(TOP_SPEED * way.x - velocity.x, TOP_SPEED * way.y - velocity.y) / SPRINT
    if seconds >= turn:
        return TOP_SPEED * seconds - (TOP_SPEED - start) * turn / 2
    return start * seconds + (TOP_SPEED - start) * seconds * seconds / (2 * turn)
