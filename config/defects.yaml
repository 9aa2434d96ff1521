# Defect rates behind an imperfect test, with an alert and a sampling plan. Try inspections.csv.
inputs:
  - topic: inspections
    fields: {key: [plant, line], outcome: result}
    trueWhen: [fail, scrap]
    falseWhen: [pass]

models:
  - match: "plant-*"
    prior: {mean: 0.01, strength: 200}
    memory: adaptive
    inspection: {sensitivity: 0.9, specificity: 0.99}
    # The highest level starts at the alert's limit, so a line that is over it has every part inspected.
    levels: [{name: low, upTo: 0.005}, {name: medium, upTo: 0.02}, {name: high}]
    alerts: [{name: too-many-defects, above: 0.02, confidence: 0.99}]
    decisions:
      actions:
        - {name: skip-lot, weight: {low: 3}}
        - {name: sample, weight: {low: 1, medium: 1}, value: {parts: 50}}
        - {name: inspect-all, weight: {high: 1}}
