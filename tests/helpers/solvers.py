"""Scripted players and small searches, which know the rules and plan on exact copies of a state.

Each takes a first state and returns the last one that it reached by real moves.
"""

import collections
import heapq
import itertools

from edsgym.vgdl import Action

STEPS = {Action.UP: (0, -1), Action.LEFT: (-1, 0), Action.DOWN: (0, 1), Action.RIGHT: (1, 0)}
WALKING = (Action.NIL, *STEPS)
AVATARS = ("avatar", "nokey", "withkey")  # how their names start; the last two are Zelda's


def won(state):
    return state.players[0].outcome == "win"


def after(state, action, ticks=1):
    state = state.copy()
    for _ in range(ticks):
        if not state.over:
            state.step(action)
    return state


def cells(state):
    """The cells that each kind of sprite is in, or nearest to."""
    found, block = collections.defaultdict(list), state.block
    for name, x, y in state.sprites():
        found[name].append((round(x / block), round(y / block)))
    return found


def route(start, goals, allowed):
    """The moves of a shortest walk over `allowed` cells to one of the goals, or None."""
    moves, queue = {start: []}, [start]
    for x, y in queue:
        if (x, y) in goals:
            return moves[x, y]
        for action, (dx, dy) in STEPS.items():
            cell = x + dx, y + dy
            if cell not in moves and (cell in allowed or cell in goals):
                moves[cell] = [*moves[x, y], action]
                queue.append(cell)
    return None


def floor(state):
    found = cells(state)
    return set(found["floor"]) - set(found["wall"])


def wait(state):
    return after(state, Action.NIL, 2001)


def explore(start, goal=won, actions=WALKING, limit=20_000):
    """Best-first search that favours the places, scores and health that it has met least."""
    order, visits, seen = itertools.count(), collections.Counter(), set()
    queue = [(0, 0, 0, start)]
    while queue and len(seen) < limit:
        parent = heapq.heappop(queue)[-1]
        for action in actions:
            state = after(parent, action)
            if goal(state):
                return state
            if state.over:
                continue
            poses = tuple(pose for pose in state.poses() if pose[0] not in ("floor", "wall"))
            health = state.players[0].health
            if (key := hash((poses, health))) not in seen:
                seen.add(key)
                niche = next(p for p in poses if p[0].startswith(AVATARS)), state.score, health
                visits[niche] += 1
                heapq.heappush(queue, (visits[niche], -state.score, next(order), state))
    return start


def shoot_aliens(start, width=12):
    """Beam search for the fewest aliens, with one state for each place of the avatar."""
    beam = [start]
    while True:
        best = {}
        for parent, action in itertools.product(beam, start.actions):
            state = after(after(parent, action), Action.USE, 3)
            if won(state):
                return state
            if not state.over:
                sprites = state.sprites()
                aliens = sum(name.startswith("alien") for name, _, _ in sprites)
                place = next(x for name, x, _ in sprites if name == "avatar")
                if place not in best or aliens < best[place][0]:
                    best[place] = aliens, place, state
        if not best:
            return beam[0]
        beam = [state for _, _, state in sorted(best.values())[:width]]


def catch_butterflies(start, spare_cocoons=None):
    """Run at the nearest butterfly, after standing still until only so many cocoons are left."""
    state, allowed = start.copy(), floor(start)
    while spare_cocoons and not state.over and len(cells(state)["cocoon"]) > spare_cocoons:
        state = after(state, Action.NIL, 5)
    while not state.over:
        found = cells(state)
        moves = route(found["avatar"][0], set(found["butterfly"]), allowed)
        state.step(moves[0] if moves else Action.NIL)
    return state


def visit(start, goals):
    """In Invest, walk to the nearest of some cells without meeting another investor."""
    found = cells(start)
    investors = {*found["switch1"], *found["switch2"], *found["switch3"]}
    state = start.copy()
    for action in route(found["avatar"][0], set(goals), floor(start) - investors):
        state.step(action)
    return state


def collect_coins(state):
    while coins := cells(state)["coin"]:
        state = visit(state, coins)
    return state


def keep_lending(start):
    """Stand on the cheapest investor, who takes a new loan at each return."""
    state = collect_coins(start)
    return wait(visit(state, cells(state)["switch1"]))


def towards(cell, goal):
    """The cells that a lemming may step to next."""
    (x, y), (goal_x, goal_y) = cell, goal
    return {(x + (x < goal_x) - (x > goal_x), y), (x, y + (y < goal_y) - (y > goal_y))} - {cell}


def safe_for_lemmings(found):
    """The cells from which digging can lead to the exit, with no way into a hole."""
    goal, walls = found["exit"][0], set(found["wall"])
    safe = {goal}
    for cell in sorted(found["floor"], key=lambda at: abs(at[0] - goal[0]) + abs(at[1] - goal[1])):
        ahead = towards(cell, goal)
        if cell not in found["hole"] and ahead & safe and ahead - walls <= safe:
            safe.add(cell)
    return safe


def dig_for_lemmings(start):
    """Whenever a lemming is stuck, go to a safe wall that is in its way, and dig that out."""
    state, found = start.copy(), cells(start)
    goal, safe = found["exit"][0], safe_for_lemmings(found)
    open_ground = floor(start) - set(found["hole"])
    while not state.over:
        found = cells(state)
        walls, (x, y) = set(found["wall"]), found["avatar"][0]
        ways_on = [towards(lemming, goal) for lemming in found["lemming"]]
        in_the_way = {cell for ahead in ways_on if ahead <= walls for cell in ahead & safe}
        if not (moves := route((x, y), in_the_way, open_ground) if in_the_way else None):
            state = after(state, Action.NIL, 5)
            continue
        state.step(moves[0])
        faced = x + STEPS[moves[0]][0], y + STEPS[moves[0]][1]
        if faced in walls:
            state = after(after(state, Action.USE), Action.NIL)
            open_ground.add(faced)
    return state


def dig_for_diamonds(start):
    """Keep out from under boulders, and off the dirt that holds the creatures in."""
    found = cells(start)
    ground = {cell for name in ("dirt", "diamond", "avatar", "exitdoor") for cell in found[name]}
    dens = set(found["background"]) - ground - {*found["wall"], *found["boulder"]}
    safe = ground - {(x, y + 1) for x, y in found["boulder"]}
    safe -= {(x + dx, y + dy) for x, y in dens for dx, dy in STEPS.values()}
    state = start.copy()
    while not state.over:
        found = cells(state)
        wanted = "diamond" if state.players[0].resources["diamond"] < 9 else "exitdoor"
        moves = route(found["avatar"][0], safe.intersection(found[wanted]), safe)
        state.step(moves[0] if moves else Action.NIL)
    return state


def pick_flowers(start, stages=("flower4",)):
    """Walk to the nearest plant of those stages, over other beds only if there is no other way."""
    state, ground = start.copy(), floor(start)
    paths = ground - set(cells(start)["seed"])
    while not state.over:
        found = cells(state)
        here, ripe = found["avatar"][0], {cell for stage in stages for cell in found[stage]}
        moves = route(here, ripe, paths) or route(here, ripe, ground) or route(here, paths, ground)
        for action in moves or [Action.NIL] * 5:
            state = after(state, action)
    return state


def leave_the_banquet(start):
    """Walk to the cell that is farthest from the waiters, and stay there."""
    found, ground = cells(start), floor(start)
    refuge = max(sorted(ground), key=lambda cell: len(route(cell, set(found["waiter"]), ground)))
    state = start.copy()
    while not state.over and (moves := route(cells(state)["avatar"][0], {refuge}, ground)):
        state.step(moves[0])
    return wait(state)


SOLVERS = {
    "Aliens": shoot_aliens,
    "Boulderdash": dig_for_diamonds,
    "Butterflies": catch_butterflies,
    "Crossfire": explore,
    "Escape": explore,
    "Flower": pick_flowers,
    "Hungrybirds": explore,
    "Invest": keep_lending,
    "Labyrinthdual": explore,
    "Lemmings": dig_for_lemmings,
    "Sistersavior": explore,
    "Waferthinmints": leave_the_banquet,
    "Zelda": explore,
}
