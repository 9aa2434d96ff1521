# Each decision is an impression, and a click is a reward that names the decision's id.
inputs:
  - topic: credence.decisions
    where: {trigger: request}
    fields: {arm: choice, trialId: id}
    outcome: false
attribution: {window: 30s, grace: 10s}
snapshots: {interval: 500ms}
partitions: 2

models:
  - match: banners/home
    decisions:
      arms: [{name: standard, share: 0.1}, free-shipping, new-arrivals, spring-sale]
      control: standard
      explore: 0.3
  - match: banners/checkout
    decisions: {arms: [continue, buy-now, express], control: continue}
  - match: "plant/*"
    prior: {mean: 0.01, strength: 200}
    memory: adaptive
    levels: [{name: low, upTo: 0.005}, {name: medium, upTo: 0.02}, {name: high}]
    alerts: [{name: too-many-defects, above: 0.02}]
    decisions:
      actions:
        - {name: skip-lot, weight: {low: 3}}
        - {name: sample, weight: {low: 1, medium: 1}}
        - {name: inspect-all, weight: {high: 1}}
