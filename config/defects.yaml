# Defect rates behind an imperfect test, with an alert and a sampling plan. Try inspections.csv.
inputs:
  - topic: inspections
    fields: {key: [plant, line], outcome: result}
    trueWhen: [fail, scrap]
    falseWhen: [pass]

models:
  - match: "plant-*"
    prior: {mean: 0.01, strength: 200}
    memory: {halfLife: 2h}
    inspection: {sensitivity: 0.9, specificity: 0.99}
    levels: [{name: low, upTo: 0.01}, {name: medium, upTo: 0.05}, {name: high}]
    alerts: [{name: too-many-defects, above: 0.02, confidence: 0.99}]
    decisions:
      actions:
        - {name: skip-lot, weight: {low: 9, medium: 1}}
        - {name: sample, weight: {low: 1, medium: 3, high: 1}, value: {parts: 50}}
        - {name: inspect-all, weight: {high: 4}}
