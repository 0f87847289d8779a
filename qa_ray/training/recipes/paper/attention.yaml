# Wang and Yu, section 5.1.
tasks: [attention]
network: attention-map
vocabulary: 134000
word_size: 300
shape: {tuned_words: 0, dropout: 0.2, pos_tags: true, layers: 2, hidden: 512, self_attention: true, output_hidden: 512}
epochs: 30
batch_size: 256
learning_rate: 0.001
epoch_decay: 0.95
weight_decay: 0
validation_share: 0.05
search:
  learning_rate: {loguniform: [0.0003, 0.003]}
  shape.dropout: {uniform: [0.1, 0.5]}
