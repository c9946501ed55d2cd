"""What every other folder uses, and what knows nothing of games: errors, arrays, specs, formulas and statistics."""
