"""Text and models as flat arrays, and the means to loop over them quickly."""
