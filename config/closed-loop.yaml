# Learning with no clickstream: each decision is an impression, and a reward names its id.
inputs:
  - topic: credence.decisions
    where: {trigger: request}
    fields: {arm: choice, trialId: id}
    outcome: false

attribution: {window: 10m}

models:
  - match: home
    prior: learned
    memory: adaptive
    decisions: {arms: [blue, green, red], explore: 0.02}
