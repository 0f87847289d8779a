tasks: [attention]
network: attention-map
vocabulary: 60000
word_size: 100
shape: {tuned_words: 300, dropout: 0.3, pos_tags: true, layers: 2, hidden: 64, self_attention: true, output_hidden: 64}
epochs: 6
batch_size: 16
learning_rate: 0.003
validation_share: 0.05
validate_every: 125
search:
  learning_rate: {loguniform: [0.0005, 0.01]}
  shape.dropout: {uniform: [0.1, 0.5]}
  shape.hidden: [48, 64, 96]
