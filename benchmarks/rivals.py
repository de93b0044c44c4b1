"""Players that exist to test others: four for Territory that no planner models, and a blind one."""

import dataclasses

from edsgym.agents.swarm import Swarm
from edsgym.envs.tennis import Order, Player, Sight


class Raider:
    """Each army makes for the richest unguarded land, the enemy's above all, and shuns a fight."""

    def act(self, state, player):
        board, cells, orders = state.board, state.cells, {}
        foes = [army for army in state.armies if army.player != player]
        open_land = {number for number, cell in cells.items() if cell.owner != player}
        for army in (army for army in state.armies if army.player == player):

            def merit(number, army=army):
                cell, turns = cells[number], board.distance(army.cell, number)
                threat = sum(foe.strength for foe in foes if board.distance(foe.cell, number) <= 1)
                work = (cell.garrison - cell.siege) / army.strength
                gain = cell.worth * (1 if cell.owner is None else 2)
                return gain / (0.5 + 2 * turns + work) / (1 + 3 * (threat > army.strength))

            target = max(sorted(open_land), key=merit, default=army.cell)
            open_land.discard(target)
            orders[army.slot] = "conquer", target
        return state.action(player, orders)


class Pairs:
    """Its armies go in twos. A pair attacks a weaker army that is near, or else takes land."""

    def act(self, state, player):
        board, cells, orders, taken = state.board, state.cells, {}, set()
        own = [army for army in state.armies if army.player == player]
        foes = [army for army in state.armies if army.player != player]
        for number in sorted({army.slot // 2 for army in own}):
            pair = [army for army in own if army.slot // 2 == number]
            here, soldiers = pair[0].cell, sum(army.strength for army in pair)
            prey = [
                foe.cell
                for foe in foes
                if board.distance(here, foe.cell) == 1
                and sum(each.strength for each in foes if each.cell == foe.cell) * 1.5 < soldiers
            ]
            land = [n for n, cell in cells.items() if cell.owner != player and n not in taken]
            target = max(
                land, key=lambda n: cells[n].worth / (1 + 3 * board.distance(here, n)), default=here
            )
            taken.add(target)
            for army in pair:
                orders[army.slot] = ("attack", prey[0]) if prey else ("conquer", target)
        return state.action(player, orders)


class Turtle:
    """Grows outwards from its capital, never beside a stronger foe, and falls on any intruder."""

    def act(self, state, player):
        board, cells, orders = state.board, state.cells, {}
        home = board.homes[0 if cells[board.homes[0]].owner == player else 1]
        foes = [army for army in state.armies if army.player != player]
        intruders = [foe.cell for foe in foes if cells[foe.cell].owner == player]
        open_land = [number for number, cell in cells.items() if cell.owner != player]
        for army in (army for army in state.armies if army.player == player):
            near = [cell for cell in intruders if board.distance(army.cell, cell) <= 2]
            stronger = [foe.cell for foe in foes if foe.strength >= army.strength]
            safe = [n for n in open_land if all(board.distance(foe, n) > 1 for foe in stronger)]
            if near or not safe:
                orders[army.slot] = "defend", near[0] if near else army.cell
                continue
            costs = {
                n: 3 * board.distance(army.cell, n) + board.distance(home, n) - cells[n].worth / 4
                for n in safe
            }
            open_land.remove(target := min(safe, key=costs.get))
            orders[army.slot] = "conquer", target
        return state.action(player, orders)


class Hunter:
    """Plays as a swarm without negotiation, but sets on any army that two of its own can reach."""

    def act(self, state, player):
        orders = state.orders(player, Swarm(negotiation=False, needs=False).act(state, player))
        free = [army for army in state.armies if army.player == player and not army.rest]
        for foe in (army for army in state.armies if army.player != player):
            pack = [army for army in free if state.board.distance(army.cell, foe.cell) <= 2][:3]
            if len(pack) > 1:
                orders |= {army.slot: ("attack", foe.cell) for army in pack}
                free = [army for army in free if army not in pack]
        return state.action(player, orders)


@dataclasses.dataclass
class Blind(Player):
    """A tennis player that never looks. Its serve and stance are mirrored on the ad side."""

    aim: tuple[float, float] = (-2.4, 8.2)
    home: tuple[float, float] = (0.6, -12.7)
    serve: tuple[float, float] = (-3.2, 5.2)
    receive: tuple[float, float] = (3.0, -12.5)
    stance: float = 1.5

    def __post_init__(self):
        super().__init__()

    def act(self, observation):
        sight = Sight(observation)
        side = -1 if sight.ad_side else 1
        orders = {
            "serve": Order((side * self.stance, -12), (side * self.serve[0], self.serve[1])),
            "prepare": Order((side * self.receive[0], self.receive[1])),
            "return": Order(target=self.aim),
            "recover": Order(self.home),
        }
        return sight.action(orders.get(sight.decision, Order()))
