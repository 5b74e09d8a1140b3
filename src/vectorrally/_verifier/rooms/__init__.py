"""Evidence for `unreachable`: a part of the plane that the car cannot leave."""
