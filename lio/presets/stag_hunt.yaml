# There are no released settings for this game: it borrows the prisoner's dilemma's.
about: "stag hunt, 5 rounds"
base: ipd
env:
  name: matrix
  payoffs:  # action 0 hunts the stag
    - [[4, 4], [0, 3]]
    - [[3, 0], [2, 2]]
