about: "MATE's Harvest with 12 agents"
base: harvest_6
env: {n_agents: 12}
methods:  # a discrete gift would have too many subsets
  pg_d: {about: null}
  ac_d: {about: null}
  lola_d: {about: null}
