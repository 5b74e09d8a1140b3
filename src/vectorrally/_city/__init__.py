"""The eager pedestrian: a hybrid system, checked by the same core as the rally."""
