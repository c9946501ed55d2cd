"""Reading data sets. Each format has a reader that gives a `Raw`; `loading` makes that fit to play."""
