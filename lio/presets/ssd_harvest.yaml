about: "the standard five-agent Harvest, 16×38, from pixels"
base: ssd_cleanup
env: {name: ssd_harvest}
