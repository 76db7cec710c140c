kachel_add_pytests(doctor slow)
