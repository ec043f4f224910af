"""Many positions at once: answers in bulk, labelled datasets, and tests of a policy."""
