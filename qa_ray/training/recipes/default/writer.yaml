tasks: [questions, labels, headlines]
network: writer
base:
  name: google/flan-t5-base
  revision: 7bcac572ce56db69c1ea7c8af255c5d7c9672fc2
rank: 16
epochs: 1
batch_size: 16
learning_rate: 0.0007
dropout: false
loose_shares: {headlines: 0, questions: 0.7}
validation_share: 0.01
search:
  learning_rate: {loguniform: [0.00005, 0.001]}
  dropout: [true, false]
