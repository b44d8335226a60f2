# There are no released settings for this game: it borrows Cleanup's.
about: "a small Harvest, 3 agents"
base: cleanup_7x7
run: {steps: 5_000_000, eval_steps: 100_000, keep_steps: 1_000_000}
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
