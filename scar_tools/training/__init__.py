"""Small models that take over a decision once they beat the rule."""
