"""Points, games, tie-breaks and sets, and who serves from where."""

from edsgym._core.tennis.layout cimport GAME, MATCH, POINT, SET, Score


cdef inline bint in_tiebreak(const Score* score) noexcept nogil:
    return score.games[0] == 6 and score.games[1] == 6


cdef inline int points_played(const Score* score) noexcept nogil:
    return score.points[0] + score.points[1]


cdef inline int next_server(const Score* score) noexcept nogil:
    """In a tie-break the serve changes after one point, and then after every two."""
    if in_tiebreak(score):
        return score.game_server ^ (((points_played(score) + 1) >> 1) & 1)
    return score.game_server


cdef inline void award_point(Score* score, int player) noexcept nogil:
    cdef int other = 1 - player
    cdef bint tiebreak = in_tiebreak(score)
    score.points_won[player] += 1
    score.points[player] += 1
    if score.length == POINT:
        score.winner = player
    if score.points[player] < max(7 if tiebreak else 4, score.points[other] + 2):
        return
    score.points[0] = score.points[1] = 0
    score.games[player] += 1
    score.game_server = 1 - score.game_server
    if score.length == GAME:
        score.winner = player
    if not tiebreak and score.games[player] < max(6, score.games[other] + 2):
        return
    score.sets[player] += 1
    if score.length == SET or (score.length == MATCH and score.sets[player] == 2):
        score.winner = player  # the games of the last set stay on the board
    else:
        score.games[0] = score.games[1] = 0
