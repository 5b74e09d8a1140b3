"""Evidence from a search: the states that the car can be in after each number of moves."""
