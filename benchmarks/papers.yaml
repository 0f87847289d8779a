# The rows of the papers' tables, as changes to the recipe paper-small. A table's own settings are its short budget.

attention:
  task: attention
  train: digests/train.jsonl.gz
  test: digests/dev.jsonl.gz
  figures: {precision: Precision, recall: Recall, auc: AUC}
  rows:
    MLP-only:
      settings: {shape: {layers: 0, self_attention: false}}
      paper: {precision: 57.44, recall: 67.17, auc: "0.590"}
    + BiLSTM:
      settings: {shape: {self_attention: false}}
      paper: {precision: 68.94, recall: 78.07, auc: 0.731}
    + Self-attended context:
      paper: {precision: 70.15, recall: 74.22, auc: 0.734}
    Without pretrained vectors:
      settings: {vectors: random, shape: {tuned_words: 60000}}
      paper: {precision: 67.36, recall: 65.03, auc: 0.701}
    Without POS tags:
      settings: {shape: {pos_tags: false}}
      paper: {precision: 69.74, recall: 74.88, auc: 0.731}

labels:
  task: labels
  train: digests/train.jsonl.gz
  test: digests/dev.jsonl.gz
  figures: {bleu2: BLEU-2, bleu3: BLEU-3, bleu4: BLEU-4, rougeL: ROUGE-L}
  rows:
    Seq2seq with attention:
      settings: {shape: {copying: false, pos_tags: false, output_words: 6000}}
      paper: {bleu2: 34.7, bleu3: 25.3, bleu4: 19.1, rougeL: 45.5}
    + Copy + POS tags:
      paper: {bleu2: 41.8, bleu3: 31.5, bleu4: 24.4, rougeL: 52.3}

questions:
  task: questions
  train: squad-without-du.json
  test: squad/du2017-test.json.gz
  figures: {bleu4: BLEU-4, grouped_bleu4: "BLEU-4, grouped", rougeL: ROUGE-L}
  settings: {epochs: 2}
  rows:
    Seq2seq with attention:
      settings: {shape: {copying: false, answer_position: false, pos_tags: false, output_words: 6000}}
      paper: {bleu4: 6.87, rougeL: 30.42}
    + Copy:
      settings: {shape: {answer_position: false, pos_tags: false}}
      paper: {bleu4: 8.31, rougeL: 32.92}
    + Answer position:
      settings: {shape: {pos_tags: false}}
      paper: {bleu4: 11.79, rougeL: 38.96}
    + POS tags:
      paper: {bleu4: 12.46, rougeL: 39.79}
    + POS tags, for longer:
      settings: {epochs: 7}
      paper: {bleu4: 12.46, rougeL: 39.79}

reader:
  task: answers
  train: squad/train-v1.1.json.gz
  test: squad/dev-v1.1.json.gz
  figures: {f1: F1}
  rows:
    QANet:
      settings: {epochs: 1}
      paper: {f1: about 81}

headlines:
  task: headlines
  train: news/headlines-train.jsonl.gz
  test: news/headlines-dev.jsonl.gz
  figures: {rouge1: ROUGE-1, rouge2: ROUGE-2}
  settings: {epochs: 3}
  rows:
    Baseline:
      settings: {shape: {cell: window, attention: none}}
      paper: {rouge1: 9.31, rouge2: 1.77}
    A-RNN-GRU 4:
      settings: {shape: {cell: gru, layers: 4, attention: chopra}}
      paper: {rouge1: 13.64, rouge2: 4.23}
    RNN-GRU 4:
      settings: {shape: {cell: gru, layers: 4, attention: none}}
      paper: {rouge1: 11.95, rouge2: 3.62}
    A-RNN-LSTM 4:
      settings: {shape: {cell: lstm, layers: 4, attention: chopra}}
      paper: {rouge1: 20.52, rouge2: 5.48}
    RNN-LSTM 4:
      settings: {shape: {cell: lstm, layers: 4, attention: none}}
      paper: {rouge1: 12.98, rouge2: 3.63}
    A-RNN-GRU 3:
      settings: {shape: {cell: gru, layers: 3, attention: chopra}}
      paper: {rouge1: 12.64, rouge2: 3.49}
    RNN-GRU 3:
      settings: {shape: {cell: gru, layers: 3, attention: none}}
      paper: {rouge1: 10.91, rouge2: 3.04}
    A-RNN-LSTM 3:
      settings: {shape: {cell: lstm, layers: 3, attention: chopra}}
      paper: {rouge1: 18.77, rouge2: 5.17}
    RNN-LSTM 3:
      settings: {shape: {cell: lstm, layers: 3, attention: none}}
      paper: {rouge1: 11.93, rouge2: 3.43}
    Bidirectional-RNN 2:
      settings: {shape: {cell: rnn, layers: 2, bidirectional: true, attention: none}}
      paper: {rouge1: 10.85, rouge2: 2.12}
    A-RNN-LSTM 4, for longer:
      settings: {epochs: 12}
      paper: {rouge1: 20.52, rouge2: 5.48}
    A-RNN-LSTM 4 + Copy (not in the paper):
      settings: {shape: {copying: true}}
