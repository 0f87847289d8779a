tasks: [embeddings]
network: word-vectors
dimensions: 100
epochs: 10
