"""Small models that take over a decision only after they beat the rule that makes it today."""
