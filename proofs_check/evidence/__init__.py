"""What a sample of games shows, and the verdict. Nothing here chooses an attack."""
