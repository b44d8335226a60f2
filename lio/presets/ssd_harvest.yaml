about: "the standard Harvest, 5 agents"
base: ssd_cleanup
env: {name: ssd_harvest}
