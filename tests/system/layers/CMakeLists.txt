kachel_add_pytests(source source)
