base: ipd  # for its learning settings
run: {seeds: 10, iterations: 10_000, eval_every: 200}
env:
  factory: public_goods:PublicGoods
  growth: 2.5
