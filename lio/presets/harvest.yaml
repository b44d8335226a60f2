# There are no released settings for this game: it borrows Cleanup's.
about: "Harvest: 3 agents share apple patches that die when picked bare"
base: cleanup_7x7
env:
  name: harvest
  map: |
    @@@@@@@@@@@@@@@
    @  A       A  @
    @ AAA  P  AAA @
    @AAAAA   AAAAA@
    @ AAA     AAA @
    @  A   A   A  @
    @     AAA     @
    @ P  AAAAA  P @
    @     AAA     @
    @      A      @
    @@@@@@@@@@@@@@@
  n_agents: 3
  max_steps: 100
