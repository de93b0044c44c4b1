"""Every number of Council's that can be tuned.

`tuning.py` reads this file. The comment above a field is its purpose, and the one beside it gives
its default and its range. No value in a range may make a search crash or run for ever.
"""


cdef struct Parameters:
    # ---- The budget. Each voice is offered a share of what those before it have left.

    # The Strategist's share of the budget that is left.
    double offer_strategist  # 1, from 0.01 to 1
    # The Tactician's share of the budget that is left.
    double offer_tactician  # 1, from 0.01 to 1
    # The Duelist's share of the budget that is left.
    double offer_duelist  # 0.35, from 0.01 to 1
    # The Solver's share of the budget that is left.
    double offer_solver  # 1, from 0.01 to 1
    # The Survivor's share of the budget that is left.
    double offer_survivor  # 0.2, from 0.01 to 1
    # The Scout's share of the budget that is left.
    double offer_scout  # 0.5, from 0.01 to 1
    # The Seeker's share of the budget that is left.
    double offer_seeker  # 1, from 0.01 to 1

    # ---- The Strategist. Its unit is the range of the returns that it has seen.

    # Whether it proves results, in a world with no chance and no secrets.
    int strategist_proofs  # 1, from 0 to 1
    # Whether a state that is reached in several ways has one node.
    int strategist_transpositions  # 1, from 0 to 1
    # It keeps its tree between moves, up to so many nodes for each step of a move. 0 keeps none.
    int strategist_keeps_tree  # 10, from 0 to 1000
    # The weight of exploration in a game for several that has no chance.
    double strategist_exploration  # 0.18, from 0 to 100
    # The weight of exploration in any other, where bad luck could hide a good action for ever.
    double strategist_wide_exploration  # 0.7, from 0 to 100
    # An action is played afresh until it has the square root of this times its visits in outcomes.
    double strategist_widening  # 4, from 0.01 to 1000
    # The moves after which a rollout stops, if a score has changed.
    int strategist_short_rollout  # 40, from 1 to 100000
    # The moves after which a rollout stops in any case.
    int strategist_long_rollout  # 300, from 1 to 100000
    # The probability that a rollout plays the move that has done best so far (MAST).
    double strategist_greed  # 0.75, from 0 to 1
    # The visits that a move's record counts as, beside its record as a reply to the last move.
    double strategist_pair_prior  # 5, from 0.01 to 1000000
    # A rollout plays a move that has just won, if this share of such moves win again. 2 is never.
    double strategist_least_trust  # 0.25, from 0 to 2
    # How fast an action's own visits outweigh its record as a later move (GRAVE). 0 keeps none.
    double strategist_later_bias  # 0.005, from 0 to 100
    # The visits from which a node trusts its own records of later moves, and not an ancestor's.
    int strategist_reference_visits  # 30, from 0 to 1000000
    # A node looks one move ahead for endings, once it has a visit for so many actions. 0 is never.
    double strategist_unfolding  # 4, from 0 to 10000
    # The share of the budget for a breadth-first search, in a game for one that shows no chance.
    double strategist_sweep_share  # 0.6, from 0 to 0.95
    # The share for growing one long line depth first, in such a game if its states seldom repeat.
    double strategist_line_share  # 0.4, from 0 to 0.95
    # Where strategies are mixed, the share of simulations that begin with its own real secrets.
    double strategist_own_share  # 0.3, from 0.01 to 1
    # Where strategies are mixed, the probability that the player who learns tries any action.
    double strategist_mixing_exploration  # 0.4, from 0.01 to 1
    # An action is left out of a mixed strategy if its probability is under this share of the most.
    double strategist_least_share  # 0.15, from 0 to 1
    # It is also left out if it trails another by so many standard errors of each.
    double strategist_doubt  # 3, from 0.01 to 1000

    # ---- The Tactician. Its unit is the usual difference between two rollouts with one seed.

    # The number of differences between rollouts over which the usual one is averaged.
    int tactician_difference_memory  # 500, from 1 to 100000
    # The fewest scenarios in which a turn is tried.
    int tactician_fewest_scenarios  # 3, from 1 to 24
    # The number of scenarios, as a multiple of the square root of the rollouts in a move.
    double tactician_scenario_growth  # 0.6, from 0 to 10
    # The lead that a mutated turn needs in each scenario, in usual differences.
    double tactician_margin  # 0.1, from 0 to 10
    # What that margin gains if an opponent plays wholly at random, as a lead is then seldom real.
    double tactician_noise_margin  # 2.2, from 0 to 20
    # The share of the margin that a mutated turn is lent for each scenario yet to be tried.
    double tactician_leniency  # 0.3, from 0 to 10
    # The probability that a mutation is followed by another.
    double tactician_further_mutation  # 0.25, from 0 to 0.9
    # The probability that a mutation takes a default policy's action, and not a random one.
    double tactician_borrowing  # 0.3, from 0 to 1
    # The head start of the first policy's action in a single decision, in usual differences.
    double tactician_head_start  # 3, from 0 to 100
    # The trials of this decision that an action's advantage in earlier ones counts as.
    int tactician_record_weight  # 30, from 0 to 10000
    # The imaginary trials with no advantage that an action's record starts with.
    int tactician_record_prior  # 30, from 1 to 10000
    # The trials after which the best action of a kind of decision is played in rollouts.
    int tactician_favourite_trials  # 100, from 0 to 1000000

    # ---- The Duelist.

    # The depth at which it stops, if no reply has mattered so far.
    int duelist_calm_depth  # 3, from 1 to 16
    # The weight of the mean reply in an action's value. The worst reply has the rest.
    double duelist_mean_weight  # 0.1, from 0 to 1
    # The points by which an action's worst case must trail the best action's, to be vetoed.
    double duelist_veto_margin  # 0.5, from 0 to 1000
    # The further share of replies that an action must win against, for it to speak up.
    double duelist_least_win_share  # 0.01, from 0 to 1

    # ---- The Solver: when it rests, and for how long it stands and thinks.

    # The most ticks that it rests for. Its rest doubles after each failure.
    int solver_longest_rest  # 64, from 2 to 10000
    # After thinking in vain, it also rests for the safe time divided by this.
    int solver_rest_divisor  # 4, from 1 to 100
    # The ticks for which idling must be safe, for it to stand and think at length.
    int solver_safe_ticks  # 200, from 0 to 10000
    # It then thinks for the safe time divided by this.
    int solver_safe_divisor  # 2, from 1 to 100
    # Where time is short, it thinks once for the safe time divided by this.
    int solver_hurried_divisor  # 8, from 1 to 100
    # That divisor where there are pieces to push.
    int solver_hurried_puzzle_divisor  # 3, from 1 to 100
    # Where chance matters, it thinks for the safe time divided by this.
    int solver_chance_divisor  # 6, from 1 to 100
    # The most ticks that it thinks for where chance matters and there is nothing to push.
    int solver_longest_chance_wait  # 100, from 0 to 10000
    # The most ticks that it thinks for while things move, as more may be lost than shows.
    int solver_longest_moving_wait  # 344, from 0 to 10000
    # The most ticks that it thinks for while another player gets on.
    int solver_longest_contested_wait  # 15, from 0 to 10000
    # The share of the safe time that all its thinking may take, as other voices need time too.
    double solver_thinking_share  # 0.6, from 0 to 1
    # The ticks without a change of score after which it has nothing to lose by thinking.
    int solver_stall_ticks  # 200, from 0 to 10000
    # The ticks of vain thought in a game of chance after which it stands to think no more.
    int solver_futile_ticks  # 8, from 0 to 10000
    # The ticks for which it looks for a win that scores more than the last that it found.
    int solver_improving_ticks  # 4, from 0 to 10000
    # The ticks of thought after which it settles for a route that scores but does not win.
    int solver_settle_ticks  # 8, from 0 to 10000

    # ---- The Solver: its shares of the budget that it is offered.

    # Its share while another voice has the move to make.
    double solver_background_share  # 0.5, from 0.01 to 1
    # Its share while a hazard is near.
    double solver_threatened_share  # 0.25, from 0.01 to 1

    # ---- The Solver: the probe, which finds what is random and what moves by itself.

    # The number of random walks.
    int solver_probe_walks  # 4, from 0 to 100
    # The moves in each of those walks.
    int solver_probe_walk_length  # 30, from 1 to 1000
    # The most ticks for which it tries idling.
    int solver_probe_idle_ticks  # 2000, from 1 to 100000
    # The ticks for which a second copy idles beside the first, to show what is random.
    int solver_probe_paired_ticks  # 300, from 0 to 100000
    # The first ticks, in which what moves may only be settling, as a rock that falls.
    int solver_probe_settling_ticks  # 20, from 0 to 1000
    # The first ticks, after each of which it looks for changes.
    int solver_probe_watched_ticks  # 40, from 0 to 10000
    # The ticks between later looks. A prime does not keep time with a cycle.
    int solver_probe_interval  # 13, from 1 to 1000
    # The changes after which a kind is taken to move by itself, unlike a fruit that ripens.
    int solver_probe_least_changes  # 3, from 1 to 100
    # The idle ticks that earn one more retry after an accident.
    int solver_probe_retry_ticks  # 40, from 1 to 10000
    # The steps between the checkpoints that a simulation goes back to after an accident.
    int solver_checkpoint_interval  # 8, from 1 to 1000
    # The retries that a simulation has before it earns any.
    int solver_free_retries  # 3, from 0 to 100

    # ---- The Solver: the width search.

    # The share of its time for a first search that overlooks clutter.
    double solver_coarse_share  # 0.3, from 0 to 1
    # The number of sprites from which a kind is clutter.
    int solver_clutter_count  # 10, from 1 to 10000
    # The merit of a point of score, where a sprite that has vanished has 1.
    double solver_point_merit  # 4, from 0 to 1000
    # The merit that a line loses for each piece from whose place no way to score is known.
    double solver_stranded_merit  # 6, from 0 to 1000
    # The most further steps that a crowded step may count as, for it to be searched on from.
    int solver_most_crowding  # 10, from 0 to 10000
    # The number of first nodes, in all of which it watches whether a change goes on by itself.
    int solver_first_slide_checks  # 64, from 0 to 10000
    # After those, it watches in one of so many.
    int solver_slide_check_interval  # 8, from 1 to 1000
    # The most ticks for which an avatar may ignore a move.
    int solver_longest_lag  # 8, from 1 to 100
    # It tests whether the avatar lags in one of so many nodes.
    int solver_lag_check_interval  # 8, from 1 to 1000
    # The further moves that it may hold in vain, after the avatar has lagged.
    int solver_lag_reward  # 8, from 0 to 1000
    # The most such moves that it can save up.
    int solver_most_lag_credit  # 1000, from 0 to 100000
    # The ticks ahead from which it first searches, where the game moves on while it thinks.
    int solver_first_delay  # 8, from 1 to 1000
    # The factor by which that delay grows each time that it runs out.
    int solver_delay_growth  # 6, from 1 to 100

    # ---- The Solver: the archive.

    # Its share of the steps where nothing moves by itself.
    double solver_still_share  # 0.1, from 0 to 0.99
    # Its share where something does.
    double solver_moving_share  # 0.4, from 0 to 0.99
    # Its share where the avatar has momentum.
    double solver_momentum_share  # 0.95, from 0 to 0.99
    # The probability that the ticks for which it holds an action are doubled, again and again.
    double solver_hold_doubling  # 0.55, from 0 to 1
    # The actions that may bring nothing new, before it chooses another state.
    int solver_rollout_misses  # 6, from 0 to 1000
    # The least steps that bring nothing new, after which it is exhausted.
    int solver_barren_steps  # 60000, from 0 to 100000000
    # Where standing is not safe, the merit of a point of health, and of a line twice as long.
    double solver_lasting_merit  # 8, from 0 to 1000
    # The merit there of a place that took twice as long to find.
    double solver_frontier_merit  # 4, from 0 to 1000
    # The moves that a line must last for there, to be started on.
    int solver_least_line  # 40, from 1 to 10000

    # ---- The Solver: giving up on a level that is too large.

    # The sprites of a kind that the best node must have taken, to show the pace of the game.
    int solver_pace_sample  # 8, from 2 to 1000
    # It gives up unless the safe time is this multiple of the game's length at that pace.
    double solver_length_margin  # 2, from 0 to 100
    # The ticks for which it searches before it judges its own speed.
    int solver_speed_sample_ticks  # 8, from 0 to 10000
    # The ticks of thought that must be left, for a slow search to be worth giving up.
    int solver_least_saved_ticks  # 200, from 0 to 10000
    # The nodes that it must expect to open, for each child of the first.
    int solver_least_nodes  # 6, from 0 to 1000

    # ---- The Solver: following a route in a game of chance.

    # The most rehearsals of the rest of a route before each move.
    int solver_rehearsals  # 5, from 1 to 100
    # The rehearsals that must win before the first move. Later moves need one.
    int solver_first_wins  # 2, from 1 to 100
    # The moves of a rehearsal that earn one more retry after an accident.
    int solver_rehearsal_retry_moves  # 12, from 1 to 10000
    # After a setback, a rehearsal that gets further than so many moves counts as a win.
    int solver_rehearsal_reach  # 64, from 0 to 10000
    # The ticks without progress after which it leaves a route.
    int solver_stuck_ticks  # 64, from 0 to 10000
    # The ticks that it may always spend on repairing a route that it has begun.
    int solver_repair_ticks  # 8, from 0 to 10000
    # If it loses a route after more than so many moves, it probes the game anew.
    int solver_reprobe_moves  # 8, from 0 to 10000
    # The routes that chance may undo, before it leaves the game to the other voices.
    int solver_most_setbacks  # 4, from 1 to 100

    # ---- The Solver: letting the other voices be heard.

    # The moves from a win at which they may offer one that scores more.
    int solver_reserve_moves  # 30, from 0 to 100000
    # The least ticks that they get for that, if idling is safe.
    int solver_hearing_ticks  # 16, from 0 to 10000
    # The ticks for which it stands in a game of chance, before it lets them move while it thinks.
    int solver_standing_ticks  # 5, from 0 to 10000
    # The ticks after it loses its route for which it lets them move no piece.
    int solver_keeping_ticks  # 120, from 0 to 10000
    # The ticks for which it watches that idling is safe, and what their shots would change.
    int solver_watch_ticks  # 16, from 1 to 1000
    # The cells within which something random is a threat.
    int solver_threat_distance  # 3, from 0 to 100
    # The trials of its next two moves, when no threat is that near.
    int solver_risk_trials  # 24, from 0 to 1000

    # ---- A win that the Solver, the Scout or the Seeker has checked. Its unit is a point of score.

    # The cost of each tick before it.
    double win_tick_cost  # 0.005, from 0 to 1000
    # The ticks without a gain after which it is no longer put off for more points.
    int win_patience  # 100, from 0 to 100000

    # ---- The Survivor.

    # The moves for which it must find a way to live.
    int survivor_depth  # 10, from 1 to 1000
    # The risk beyond the least at which an action is vetoed.
    double survivor_tolerance  # 0.02, from 0 to 1
    # The trials of one step to each deep one. They are cheap, and find rare accidents.
    int survivor_quick_trials  # 3, from 1 to 100
    # The rounds with no death after which it leaves the rest of its budget unspent.
    int survivor_calm_rounds  # 8, from 1 to 1000
    # The risk of a future in which every search for an escape gave up.
    double survivor_unknown_risk  # 0.15, from 0 to 1
    # The most ticks for which a slow avatar holds each move of an escape.
    int survivor_longest_hold  # 4, from 1 to 32
    # It holds moves only if the budget has room for so many escapes after each action.
    double survivor_least_escapes  # 4, from 0.1 to 100
    # The weight of a risk that only held moves show, as finer ones might escape it.
    double survivor_held_risk_weight  # 0.5, from 0 to 1
    # The ticks for which it watches what a shot or a push has set going.
    int survivor_watch_ticks  # 60, from 1 to 10000
    # The risk of an action that loses the game from afar in that time.
    double survivor_delayed_risk  # 0.15, from 0 to 1

    # ---- The maps that the Scout and the Seeker draw. An open cell costs 1 to enter.

    # The number of latest observations that a belief about a kind of sprite follows.
    int map_belief_memory  # 16, from 1 to 10000
    # The belief above which a kind is taken to block, to kill or to be removed.
    double map_likely_belief  # 0.5, from 0 to 1
    # The belief below which blocking and killing are ignored.
    double map_negligible_belief  # 0.1, from 0 to 1
    # The belief that it blocks above which a kind that stands still is a wall.
    double map_wall_belief  # 0.8, from 0 to 1
    # The further cost of a cell whose sprite must first be shot away.
    int map_breaking_cost  # 3, from 0 to 1000
    # The further cost of a cell whose sprite blocks, but is no wall.
    int map_blocking_cost  # 4, from 0 to 1000
    # The further cost of a deadly cell. It is no wall, as there may be a safe moment.
    int map_deadly_cost  # 25, from 0 to 1000
    # That cost where the deadly sprite moves, and so may be gone by then.
    int map_moving_deadly_cost  # 4, from 0 to 1000
    # The most that failures to enter a cell add to its cost.
    int map_most_bumps  # 40, from 1 to 255
    # The cells that one move must cross, to be taken for a portal.
    int map_portal_distance  # 2, from 1 to 100
    # The amount of a resource beyond which more makes no difference.
    int map_most_stock  # 20, from 0 to 10000

    # ---- The Scout. Its unit is a point of score.

    # The most moves in a rollout.
    int scout_depth  # 500, from 1 to 100000
    # The number of rollouts in a move, to make room for which they are shortened.
    int scout_rollouts  # 16, from 1 to 1000
    # The moves below which they are not shortened.
    int scout_least_depth  # 160, from 1 to 100000
    # The share of a rollout in which it pursues subgoals. The rest shows what comes of them.
    double scout_active_share  # 0.5, from 0 to 1
    # The discount of a reward for each move before it.
    double scout_discount  # 0.997, from 0.5 to 1
    # The value of a win.
    double scout_win_value  # 1e6, from 0 to 1e9
    # The cost of dying on the way to a subgoal.
    double scout_death_cost  # 1e6, from 0 to 1e9
    # The cost of each move towards a subgoal, so that useless ones are dropped.
    double scout_move_cost  # 1e-4, from 0 to 10
    # The value of each character that a plan lets go further, which may lead to a gain.
    double scout_freeing_value  # 0.5, from 0 to 100
    # The ticks without a change of score in which that value grows by as much again.
    double scout_freeing_growth_ticks  # 150, from 1 to 100000
    # How many times over that value is discounted for each move that the plan takes.
    int scout_freeing_discounts  # 2, from 0 to 100
    # The value of each tick by which a plan puts off a timed loss.
    double scout_rescue_value  # 2, from 0 to 1000
    # The ticks by which a plan must put it off, to count as a rescue.
    int scout_rescue_ticks  # 12, from 0 to 10000
    # The times that idling must lose again on the same tick, for the loss to be a timed one.
    int scout_timed_loss_repeats  # 3, from 0 to 1000
    # The ticks by which those losses may differ.
    int scout_timed_loss_tolerance  # 1, from 0 to 1000
    # A rescue is urgent once the loss is nearer than this multiple of the time that it needs.
    double scout_urgency_factor  # 2, from 0 to 100
    # The ticks that a rescue is taken to need beyond its last subgoal.
    int scout_urgency_spare_ticks  # 12, from 0 to 10000
    # The ticks after the last subgoal beyond which a reward is a late one.
    int scout_late_ticks  # 30, from 0 to 10000
    # The points by which a plan must beat idling, to count as a gain.
    double scout_least_gain  # 0.1, from 0 to 1000
    # The good trials in a row that make it confident.
    int scout_streak  # 3, from 1 to 16
    # The bumps after which it drops a walk.
    int scout_most_bumps  # 2, from 1 to 100
    # The steps of a cell's cost within which a change does not make it lay its routes anew.
    int scout_cost_resolution  # 4, from 1 to 100
    # Before a timed loss, one of so many mutants starts from an empty plan.
    int scout_fresh_plan_one_in  # 4, from 1 to 100
    # One of so many new subgoals is a repeated action, and not a walk.
    int scout_repeat_one_in  # 3, from 1 to 100
    # The most times that the length of such a repeat is doubled, from one tick.
    int scout_repeat_doublings  # 5, from 0 to 16
    # One of so many walks to a character goes to its own cell, and the others beside it.
    int scout_direct_walk_one_in  # 4, from 1 to 100

    # ---- The Seeker: its plans. Its unit is a typical point of score.

    # The moves in a plan, as a multiple of the square root of the budget.
    double seeker_length_growth  # 0.25, from 0 to 10
    # The fewest moves in a plan.
    int seeker_least_length  # 6, from 2 to 48
    # The fewest while it warms up, or plays beside another player.
    int seeker_least_unsure_length  # 10, from 2 to 48
    # The futures in which a plan is tried, as a multiple of the square root of the budget.
    double seeker_future_growth  # 0.04, from 0 to 10
    # The discount of a reward for each move before it.
    double seeker_discount  # 0.95, from 0 to 1
    # The value of a win.
    double seeker_win_value  # 30, from 0 to 1e6
    # The cost of a death, however late.
    double seeker_death_cost  # 2, from 0 to 1e6
    # The further cost of a death on the first move.
    double seeker_early_death_cost  # 30, from 0 to 1e6
    # The discount of that cost for each move before the death, as a late one may be dodged.
    double seeker_death_discount  # 0.8, from 0 to 1
    # The cost of a shot, which may do harm beyond the end of the plan.
    double seeker_shot_cost  # 0.04, from 0 to 100
    # The cost of each factor of e by which foes leave the avatar short of room.
    double seeker_mobility_cost  # 0.7, from 0 to 100
    # The cells that are room enough.
    int seeker_ample_room  # 48, from 1 to 256
    # The cost to enter from which a cell does not count as room.
    int seeker_closed_cell_cost  # 12, from 1 to 1000
    # The health that a touch must take, for a character to be a foe.
    double seeker_foe_damage  # 0.5, from 0 to 1000

    # ---- The Seeker: what it values.

    # What each doubling adds to a gain of over a point, as games count in ones or in thousands.
    double seeker_doubling_value  # 0.3, from 0 to 10
    # The value of each factor of e in health.
    float seeker_health_value  # 6, from 0 to 100
    # The value of each cell of progress along the route.
    float seeker_progress_value  # 0.1, from 0 to 100
    # The value of a form that the avatar has never had.
    float seeker_new_form_value  # 0.8, from 0 to 100
    # The pull of a form that it has had. A plan earns none of this, or it would change to and fro.
    float seeker_old_form_value  # 0.25, from 0 to 100
    # The pull of a sprite that wins the game.
    float seeker_winning_goal_value  # 5, from 0 to 100
    # The value of removing the last sprite of a kind, for its own sake.
    float seeker_clearing_value  # 0.8, from 0 to 100
    # How fast that value falls with each doubling of their number.
    double seeker_clearing_falloff  # 0.7, from 0 to 100
    # The value of a hit that shows no effect, as the health of others is hidden.
    float seeker_hit_value  # 0.25, from 0 to 100
    # The real hits after which that value is halved.
    float seeker_hit_halving  # 30, from 1 to 10000
    # The belief that one hit removes it, above which a kind has no health to lose.
    double seeker_one_hit_belief  # 0.9, from 0 to 1
    # The number of sprites from which a kind that stands still is a wall, and not worth hitting.
    int seeker_wall_count  # 10, from 1 to 10000
    # The cost of shooting what is better touched.
    float seeker_waste_cost  # 3, from 0 to 100
    # The believed gain below which it may be a coincidence.
    float seeker_least_gain  # 0.15, from 0 to 100
    # The believed change of health below which it may be a coincidence.
    float seeker_least_healing  # 0.15, from 0 to 100

    # ---- The Seeker: curiosity, and the choice of a goal.

    # The pull of a kind that it has not tried.
    float seeker_untried_value  # 0.3, from 0 to 100
    # That pull for a portal or a resource.
    float seeker_inviting_value  # 0.6, from 0 to 100
    # The pull of a character or a movable thing that it has never hit.
    float seeker_never_hit_value  # 0.15, from 0 to 100
    # The simulated meetings after which a kind has been tried.
    int seeker_enough_trials  # 60, from 1 to 10000
    # The ticks after which a kind is worth another try.
    int seeker_retry_ticks  # 400, from 0 to 100000
    # The share of the most that a kind has paid which draws it to another try.
    float seeker_retry_share  # 0.5, from 0 to 1
    # The vain tries after which the pull of another is halved.
    float seeker_retry_halving  # 2, from 0.1 to 1000
    # The ticks with nothing new after which all that it has done counts as new again.
    int seeker_novelty_ticks  # 120, from 0 to 100000
    # The ticks without a change of score after which it will pay points to try something.
    int seeker_caution_ticks  # 120, from 1 to 100000
    # Its caution fades in the last part of that time, which is the whole divided by this.
    double seeker_caution_divisor  # 2, from 1 to 100
    # The usual length of a game. With no gain for half of the ticks that were left, it pays on.
    int seeker_episode_ticks  # 2000, from 1 to 1000000
    # The value beyond which a goal draws it no more strongly.
    float seeker_best_goal_value  # 5, from 0.1 to 100
    # The cells further that it goes for a goal of e times the value.
    float seeker_reach  # 14, from 0.1 to 1000
    # The cost of a goal, less the way there, beyond which it is better to explore.
    int seeker_most_goal_cost  # 85, from 0 to 10000
    # The penalty, in cells, that a goal's cell gains in each tick of retracing steps.
    double seeker_goal_cell_penalty  # 0.5, from 0 to 100
    # The penalty that the goal's kind gains in each such tick.
    double seeker_goal_kind_penalty  # 0.3, from 0 to 100
    # The penalty that a cell to be explored gains in each such tick.
    double seeker_explored_cell_penalty  # 4, from 0 to 100
    # The share of a penalty that is left after a tick.
    float seeker_penalty_decay  # 0.995, from 0 to 0.9999
    # The share of the goal kind's penalty that is left after the score has risen.
    float seeker_penalty_after_gain  # 0.5, from 0 to 1
    # The share of a kind's penalty that is left after its number has become a new one.
    float seeker_penalty_after_news  # 0.5, from 0 to 1
    # The weight of a cell's cost to enter, as a place to explore.
    int seeker_explore_entry_weight  # 2, from 0 to 100
    # The cost of exploring a cell that it has visited.
    int seeker_revisit_cost  # 20, from 0 to 10000
    # The further cost if it has only just been there.
    int seeker_recent_visit_cost  # 80, from 0 to 10000
    # The ticks in which that further cost falls by 1.
    int seeker_recent_visit_ticks  # 5, from 1 to 1000
