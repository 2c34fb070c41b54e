"""The regression playground: data sets, the network, its baselines, and what it learnt."""
