tasks: [embeddings]
network: query-embedder
base:
  name: sentence-transformers/all-MiniLM-L6-v2
  revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41
rank: 32
epochs: 3
batch_size: 3
learning_rate: 0.0007
dropout: false
validation_share: 0.05
validate_every: 330
adapter_strength: 0.65  # at full strength it forgets that names tell questions apart
search:
  learning_rate: {loguniform: [0.00005, 0.001]}
  dropout: [true, false]
