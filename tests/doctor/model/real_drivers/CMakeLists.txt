kachel_add_pytests(doctor.model slow)
