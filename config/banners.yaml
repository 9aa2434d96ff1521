# Two banners, with a decision published whenever their weights change. Counts are in banners.jsonl.
models:
  - match: home
    prior: {mean: 0.03, strength: 50}
    decisions: {arms: [blue, green], explore: 0.02, onUpdate: true}
