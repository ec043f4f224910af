"""The trees of likely play, which the network guides."""
