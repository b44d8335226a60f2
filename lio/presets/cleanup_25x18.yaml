# A larger world to start from. Its learning settings are the 10×10 map's, and are not tuned.
about: "Cleanup: 5 agents that can turn, on a 25×18 map"
base: cleanup_10x10
env:
  map: |
    @@@@@@@@@@@@@@@@@@
    @HHRR       BBBBB@
    @RRHH        BBBB@
    @HHRR   P     BBB@
    @ RRHH         BB@
    @ HHRR        BBB@
    @  RRHH      BBBB@
    @  HHRR   P BBBBB@
    @ RRHH       BBBB@
    @ HHRR  @@    BBB@
    @RRHH   @@     BB@
    @HHRR           B@
    @RRHH    P      B@
    @HHRR           B@
    @RRHH   @@     BB@
    @ HHRR  @@    BBB@
    @ RRHH       BBBB@
    @  HHRR   P BBBBB@
    @  RRHH      BBBB@
    @ HHRR        BBB@
    @ RRHH         BB@
    @HHRR   P     BBB@
    @RRHH        BBBB@
    @HHRR       BBBBB@
    @@@@@@@@@@@@@@@@@@
  n_agents: 5
  max_steps: 200
  rotation: true
  apple_probability: 0.05
methods:
  lio_tuned: {about: null}  # it was tuned for the 10×10 map
  central: {about: null}  # it has too many joint actions
