kachel_add_pytests(doctor.capture slow)
