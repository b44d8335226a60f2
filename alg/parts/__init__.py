"""The interchangeable parts from which methods are assembled."""
