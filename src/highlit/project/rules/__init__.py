"""What votes and highlights add up to. Nothing here touches the file."""
