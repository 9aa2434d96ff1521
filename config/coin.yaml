# A coin whose bias is one of nine values. Its flips are in coin.jsonl.
# Other keys get the defaults, so banners.jsonl works with these settings too.
models:
  - match: coin
    grid: [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9]
