tasks: [headlines]
network: seq2seq
vocabulary: 60000
word_size: 100
shape:
  tuned_words: 6000
  dropout: 0.1
  cell: lstm
  layers: 4
  hidden: 128
  encoder_hidden: 64
  bidirectional: false
  attention: chopra
  copying: false
  answer_position: false
  pos_tags: false
  output_words: 6000
  longest_input: 50
  longest_output: 15
  beam_width: 10
epochs: 15
batch_size: 64
learning_rate: 0.003
validation_share: 0.02
validate_every: 750
search:
  shape.hidden: {grid: [96, 128, 192]}
  batch_size: {grid: [64, 128]}
