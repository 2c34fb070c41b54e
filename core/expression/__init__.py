"""The expression classifier: its data, network, training, scores and shipped weights."""
