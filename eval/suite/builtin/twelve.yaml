# Twelve harder scenarios on six maps.
scenarios:
  - twelve-01
  - twelve-02
  - twelve-03
  - twelve-04
  - twelve-05
  - twelve-06
  - twelve-07
  - twelve-08
  - twelve-09
  - twelve-10
  - twelve-11
  - twelve-12
