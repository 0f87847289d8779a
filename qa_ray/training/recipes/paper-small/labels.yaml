tasks: [labels]
network: seq2seq
vocabulary: 60000
word_size: 100
shape:
  tuned_words: 1000
  dropout: 0.3
  cell: lstm
  layers: 1
  hidden: 192
  encoder_hidden: 96
  bidirectional: true
  attention: luong
  copying: true
  answer_position: false
  pos_tags: true
  output_words: 1000
  longest_input: 60
  longest_output: 15
  beam_width: 10
epochs: 8
batch_size: 32
learning_rate: 0.003
validation_share: 0.05
validate_every: 600
search:
  learning_rate: {loguniform: [0.0005, 0.005]}
  shape.dropout: {uniform: [0.1, 0.5]}
