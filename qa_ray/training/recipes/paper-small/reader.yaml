tasks: [answers]
network: qanet
vocabulary: 100000
word_size: 100
shape:
  tuned_words: 1000
  dropout: 0.1
  character_size: 32
  hidden: 64
  heads: 2
  embedding_convolutions: 2
  model_blocks: 1
  model_convolutions: 2
epochs: 4
batch_size: 32
learning_rate: 0.002
validate_every: 2500
search:
  learning_rate: {loguniform: [0.0003, 0.003]}
  shape.dropout: {uniform: [0.05, 0.3]}
