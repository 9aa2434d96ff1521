# Click rates from a clickstream that already exists. Its records look like web-events.jsonl.
inputs:
  - topic: web-events
    where: {type: impression}
    fields: {key: /page/slot, arm: banner, trialId: impression_id, time: ts}
    outcome: false
  - topic: web-events
    where: {type: click}
    as: rewards
    fields: {trialId: impression_id, arm: banner, time: ts}

attribution: {window: 30m}

models:
  - match: "home/*"
    prior: learned
    memory: adaptive
    decisions: {explore: 0.02}
