"""Three named agents and one of your own on the deceptive games, with a report."""

from edsgym import agents, games, tournament

if __name__ == "__main__":
    curious = agents.Ensemble([agents.OLETS(agents.WMH()), agents.RS(agents.KDH())], name="Curious")
    entrants = ["Random", "OLETS", "OLETSExpSc", curious]
    results = tournament.run("deceptive", entrants, games.DECEPTIVE, levels=[0], steps=200)
    print(results.ranking())
    print("Wrote", results.report())
