tasks: [embeddings]
network: word-vectors
dimensions: 300
epochs: 10
