tasks: [answers]
network: span-reader
base:
  name: deepset/tinyroberta-squad2
  revision: 12b287c9df677e28b07f0a023850dba68c997dbf
rank: 32
epochs: 1
batch_size: 16
learning_rate: 0.0004
dropout: false
validation_share: 0.05
validate_every: 800
search:
  learning_rate: {loguniform: [0.00005, 0.001]}
  dropout: [true, false]
