tasks: [attention]
network: span-proposer
base:
  name: sentence-transformers/all-MiniLM-L6-v2
  revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41
rank: 64
epochs: 4
batch_size: 8
learning_rate: 0.0005
dropout: false
validate_every: 250
search:
  learning_rate: {loguniform: [0.00005, 0.001]}
  dropout: [true, false]
