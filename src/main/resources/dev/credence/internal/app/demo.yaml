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
    prior: {mean: 0.04, strength: 25}
    decisions: {arms: [free-shipping, new-arrivals, spring-sale], explore: 0.3}
  - match: banners/checkout
    prior: {mean: 0.1, strength: 20}
    decisions: {arms: [buy-now, continue], explore: 0.3}
  - match: "plant/*"
    prior: {mean: 0.01, strength: 200}
    memory: {halfLife: 4s}
    inspection: {sensitivity: 0.9, specificity: 0.995}
    levels: [{name: low, upTo: 0.005}, {name: medium, upTo: 0.02}, {name: high}]
    alerts: [{name: too-many-defects, above: 0.02}]
    decisions:
      actions:
        - {name: skip-lot, weight: {low: 3}}
        - {name: sample, weight: {low: 1, medium: 1}}
        - {name: inspect-all, weight: {high: 1}}
