# Yu, Yue and Wang, section 4: their best model, A-RNN-LSTM 4, and their grid.
tasks: [headlines]
network: seq2seq
vocabulary: 100000
word_size: 100
shape:
  tuned_words: 40000
  dropout: 0.2
  cell: lstm
  layers: 4
  hidden: 512
  bidirectional: false
  attention: chopra
  copying: false
  answer_position: false
  pos_tags: false
  output_words: 40000
  longest_input: 100
  longest_output: 15
  beam_width: 10
epochs: 10
batch_size: 128
optimizer: rmsprop
learning_rate: 0.001
weight_decay: 0
validation_share: 0.15
validate_every: 2000
search:
  shape.hidden: {grid: [300, 400, 512]}
  batch_size: {grid: [64, 128]}
