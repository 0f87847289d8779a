# Yu et al. 2018, section 4.1.1.
tasks: [answers]
network: qanet
vocabulary: 200000
word_size: 300
shape:
  tuned_words: 0
  dropout: 0.1
  character_size: 200
  hidden: 128
  heads: 8
  embedding_convolutions: 4
  model_blocks: 7
  model_convolutions: 2
epochs: 50
batch_size: 32
learning_rate: 0.001
validate_every: 2500
search:
  learning_rate: {loguniform: [0.0003, 0.003]}
  shape.dropout: {uniform: [0.05, 0.3]}
