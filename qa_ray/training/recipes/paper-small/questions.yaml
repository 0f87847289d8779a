tasks: [questions]
network: seq2seq
vocabulary: 80000
word_size: 100
shape:
  tuned_words: 3000
  dropout: 0.2
  cell: lstm
  layers: 2
  hidden: 192
  encoder_hidden: 96
  bidirectional: true
  attention: luong
  copying: true
  answer_position: true
  pos_tags: true
  output_words: 2000
  longest_input: 60
  longest_output: 30
  beam_width: 10
epochs: 7
batch_size: 64
learning_rate: 0.003
validate_every: 1000
search:
  learning_rate: {loguniform: [0.0005, 0.005]}
  shape.dropout: {uniform: [0.1, 0.5]}
