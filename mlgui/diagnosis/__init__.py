"""The checks behind the doctor's findings that several topics share."""
