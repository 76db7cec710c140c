kachel_add_pytests(doctor.command doctor)
