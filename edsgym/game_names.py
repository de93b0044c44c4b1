"""The built-in games' names, apart from `games` so that registering them loads no rules."""

NAMES = (
    "Aliens", "Avoidgeorge", "Bait", "Butterflies", "CamelRace", "Chase", "Chopper", "Crossfire",
    "Digdug", "Escape", "Freeway", "Hungrybirds", "Infection", "Intersection", "Invest",
    "Labyrinthdual", "Lemmings", "Missilecommand", "Modality", "Plaqueattack", "Roguelike",
    "Seaquest", "Sistersavior", "Survivezombies", "Tercio", "Waitforbreakfast", "Watergame",
    "Whackamole",
)  # fmt: skip
DECEPTIVE = ("Butterflies", "Invest", "Lemmings", "Sistersavior")
FOR_TWO = ("Gemrush", "Relay", "Sheepdogs", "Shootout")
