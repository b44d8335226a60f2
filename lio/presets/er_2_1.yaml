# The defaults of every section are the released settings for this game.
about: "Escape Room: 2 agents, 1 at the lever (optimum 9)"
env: {name: escape_room}
