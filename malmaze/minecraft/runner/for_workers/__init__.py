"""On the path of any Python that a script starts, so that it finds Malmo too."""
