"""The built-in games' names, apart from `games` so that registering them loads no rules."""

# The ensemble paper's games, which a tournament plays by default, and its deceptive ones.
NAMES = (
    "Aliens", "Avoidgeorge", "Bait", "Butterflies", "CamelRace", "Chase", "Chopper", "Crossfire",
    "Digdug", "Escape", "Freeway", "Hungrybirds", "Infection", "Intersection", "Invest",
    "Labyrinthdual", "Lemmings", "Missilecommand", "Modality", "Plaqueattack", "Roguelike",
    "Seaquest", "Sistersavior", "Survivezombies", "Tercio", "Waitforbreakfast", "Watergame",
    "Whackamole",
)  # fmt: skip
DECEPTIVE = ("Butterflies", "Invest", "Lemmings", "Sistersavior")

# Games for one that are not in the paper.
EXTRA = (
    "Boulderdash", "Decepticoins", "Flower", "Frogs", "Sokoban", "Solarfox", "Waferthinmints",
    "Zelda",
)  # fmt: skip
EXTRA_DECEPTIVE = ("Decepticoins", "Flower", "Waferthinmints")

FOR_ONE = NAMES + EXTRA
FOR_TWO = ("Gemrush", "Relay", "Sheepdogs", "Shootout")
BUILT_IN = FOR_ONE + FOR_TWO
