"""The arithmetic under the models, on checked arrays. No name here is public."""
