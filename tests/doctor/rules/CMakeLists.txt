kachel_add_pytests(doctor cli)
