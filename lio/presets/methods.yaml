# Methods that every game has. A game's file holds its own numbers for them.
lio:
  about: LIO, with the released settings
  alg: {name: lio}
lio_ac:
  about: LIO with actor-critic learners
  base: lio
  alg: {learner: actor_critic}
lio_dec:
  about: decentralised LIO, whose givers model their recipients
  base: lio
  alg: {recipient_model: opponent_model}
