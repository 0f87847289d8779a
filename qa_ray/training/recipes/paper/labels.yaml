# Wang and Yu, section 4.3, with the sizes of section 5.2.
tasks: [labels]
network: seq2seq
vocabulary: 80000
word_size: 300
shape:
  tuned_words: 30000
  dropout: 0.2
  cell: lstm
  layers: 2
  hidden: 256
  encoder_hidden: 512
  bidirectional: true
  attention: luong
  copying: true
  answer_position: false
  pos_tags: true
  output_words: 30000
  longest_input: 100
  longest_output: 15
  beam_width: 10
epochs: 20
batch_size: 128
learning_rate: 0.001
epoch_decay: 0.95
weight_decay: 0
validation_share: 0.05
validate_every: 500
search:
  learning_rate: {loguniform: [0.0005, 0.005]}
  shape.dropout: {uniform: [0.1, 0.5]}
