"""From a query log to digests: joining, clustering, labelling and voting. It knows nothing of Ray."""
