"""Reading and writing files safely, whatever they are a part of."""
